; What a flag, a clause, a bundle or an allocator does not promise.
; Model-labelled from the LangRef of LLVM 22.

declare ptr @malloc(i64)
declare void @may_throw()
declare void @idle() nounwind willreturn memory(none)
declare void @llvm.assume(i1)
declare ptr @llvm.experimental.deoptimize.p0(...)
declare i32 @__gcc_personality_v0(...)
declare i32 @__gxx_personality_v0(...)
declare noalias align 8 ptr @tagged(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="tagged"
declare void @untag(ptr allocptr) nounwind willreturn allockind("free") "alloc-family"="tagged"
declare noalias ptr @reporting(i64, { ptr, i64 }) allockind("alloc,uninitialized") allocsize(0)
declare { ptr, i32 } @paired(i64) allocsize(0)
declare ptr @single(i64) allocsize(0)

define ptr @nothing() {
  ret ptr null
}

; HEAP @from_null %kept yes -- within bounds, null stays null
; HEAP @from_null %found no -- without `inbounds` it may be any address, so a search finds the object's
define i1 @from_null(i64 %k) {
  %null = call ptr @nothing()
  %kept = call ptr @malloc(i64 8)
  %still = getelementptr inbounds nuw i8, ptr %null, i64 %k
  %a = icmp ule ptr %still, %kept
  %found = call ptr @malloc(i64 8)
  %any = getelementptr nusw nuw i8, ptr %null, i64 %k
  %b = icmp ule ptr %any, %found
  %both = and i1 %a, %b
  ret i1 %both
}

; FACT @as_words %whole captures address_is_null -- the word is the whole pointer
; FACT @as_words %torn captures address, provenance -- its low byte is tested
define i1 @as_words(ptr %whole, ptr %torn) {
  %first = alloca ptr
  store ptr %whole, ptr %first
  %word = load i64, ptr %first, align 8
  %again = inttoptr i64 %word to ptr
  %a = icmp eq ptr %again, null
  %pair = alloca [2 x ptr]
  store ptr null, ptr %pair
  %second = getelementptr inbounds i8, ptr %pair, i64 8
  store ptr %torn, ptr %second
  %between = getelementptr inbounds i8, ptr %pair, i64 1
  %bytes = load i64, ptr %between, align 1
  %part = inttoptr i64 %bytes to ptr
  %b = icmp eq ptr %part, null
  %both = and i1 %a, %b
  ret i1 %both
}

; HEAP @assumed %start yes -- a slot can meet that
; HEAP @assumed %payload no -- 8 bytes into an aligned slot is not aligned
define void @assumed() {
  %start = call ptr @tagged(i64 40)
  call void @llvm.assume(i1 true) [ "align"(ptr %start, i64 16, i64 0) ]
  call void @untag(ptr %start)
  %payload = call ptr @tagged(i64 40)
  call void @llvm.assume(i1 true) [ "align"(ptr %payload, i64 16, i64 8) ]
  call void @untag(ptr %payload)
  ret void
}

; HEAP @statuses %quiet yes -- its aggregate holds no pointer
; HEAP @statuses %told no -- the allocator may write through the pointer in the aggregate
define void @statuses({ ptr, i64 } %status) {
  %quiet = call ptr @reporting(i64 8, { ptr, i64 } zeroinitializer)
  %told = call ptr @reporting(i64 8, { ptr, i64 } %status)
  ret void
}

; FACT @of_single ret noundef yes -- it is an object or null
define ptr @of_single() {
  %p = call ptr @single(i64 8)
  ret ptr %p
}

; FACT @beside ret noundef no -- `allocsize` says nothing of the second member
define i32 @beside() {
  %pair = call { ptr, i32 } @paired(i64 8)
  %n = extractvalue { ptr, i32 } %pair, 1
  ret i32 %n
}

; FACT @in_cxx nounwind yes -- the pad catches everything
define void @in_cxx() personality ptr @__gxx_personality_v0 {
  invoke void @may_throw() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null
  br label %done
done:
  ret void
}

; FACT @in_c nounwind no -- this personality has no handlers, so the search for one needs the caller's
define void @in_c() personality ptr @__gcc_personality_v0 {
  invoke void @may_throw() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null
  br label %done
done:
  ret void
}

; HEAP @continued %beside yes -- no continuation gets it
; HEAP @continued %state no -- a continuation gets it, and the frame is gone
; LOCAL @continued %state yes -- the continuation does what the function would
define void @continued() {
  %beside = call ptr @malloc(i64 8)
  %state = call ptr @malloc(i64 8)
  call void @idle() [ "deopt"(ptr %state) ]
  ret void
}

; FACT @side_exit %p captures address, provenance -- the runtime may do anything with it
define ptr @side_exit(ptr %p) {
  %result = call ptr (...) @llvm.experimental.deoptimize.p0() [ "deopt"(ptr %p) ]
  ret ptr %result
}

; HEAP @shifted_in_one_turn %m yes -- both addresses are of this turn's object
define i64 @shifted_in_one_turn(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %m = call ptr @malloc(i64 8)
  %old = ptrtoint ptr %m to i64
  %end = add i64 %old, 4
  %new = ptrtoint ptr %m to i64
  %bytes = sub i64 %end, %new
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %out
out:
  ret i64 %bytes
}

; HEAP @shifted_across_turns %m no -- the sum holds the last turn's address, which one slot would repeat
define i64 @shifted_across_turns(i64 %n) {
entry:
  %cell = alloca ptr
  %unset = load ptr, ptr %cell
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %prev = phi ptr [ %unset, %entry ], [ %m, %loop ]
  %old = ptrtoint ptr %prev to i64
  %end = add i64 %old, 4
  %m = call ptr @malloc(i64 8)
  %new = ptrtoint ptr %m to i64
  %bytes = sub i64 %end, %new
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %out
out:
  ret i64 %bytes
}
