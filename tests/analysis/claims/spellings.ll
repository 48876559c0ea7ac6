; Facts hold of the module that LLVM builds, however the text spells it.
target datalayout = "e-p:64:64-p1:16:16-i64:64-A0-Fn8"

%Flag = type i1
%Ref = type ptr
%AlsoRef = type %Ref
%Byte = type i8
%Lanes = type <2 x %Ref>
%Pair = type { %AlsoRef, [2 x %Byte] }
%Sink = type void (%Ref)
%Word = type i64

@kept = global %Ref null
@bytes = global [32 x %Byte] zeroinitializer, align 16

declare void @free(%Ref)
declare %Ref @malloc(%Word)

; FACT @folded nofree no -- the branch is always taken
; FACT @folded %p nofree no -- the same
define void @folded(ptr %p) {
  %c = trunc i8 1 to %Flag
  br %Flag %c, label %yes, label %no
yes:
  call void @free(ptr %p)
  ret void
no:
  ret void
}

; FACT @folded_away nofree yes -- the branch is never taken
define void @folded_away(ptr %p) {
  %c = trunc i8 2 to %Flag
  br %Flag %c, label %yes, label %no
yes:
  call void @free(ptr %p)
  ret void
no:
  ret void
}

; FACT @set memory argmem: write -- the parameter is a pointer
; FACT @set %r captures none -- the same
define void @set(%AlsoRef %r) {
  store i32 0, %Ref %r
  ret void
}

; FACT @in_lanes %p captures address, provenance -- it is stored in a vector
define void @in_lanes(ptr %p) {
  %v = insertelement %Lanes poison, ptr %p, i32 0
  store <2 x ptr> %v, ptr @kept
  ret void
}

; FACT @by_signature %p nofree no -- the name is the call's whole type, and the call takes no number
define i32 @by_signature(ptr %p) {
  call %Sink @free(ptr %p)
  %1 = add i32 1, 2
  ret i32 %1
}

; HEAP @through_names %m yes -- malloc and free have their usual types
define void @through_names() {
  %m = call ptr @malloc(i64 8)
  call void @free(ptr %m)
  ret void
}

; FACT @in_constant ret align 2 -- the index 254 means -2
define ptr @in_constant() {
  ret ptr getelementptr (%Byte, ptr getelementptr (i8, ptr @bytes, i64 16), %Byte 254)
}

; FACT @in_field ret align 1 -- the second byte of the array is at 9
define ptr @in_field() {
  %p = getelementptr %Pair, ptr @bytes, i32 0, i32 1, i32 1
  ret ptr %p
}

; FACT @symbolic %p captures none -- the slot is a plain alloca
define void @symbolic(ptr addrspace("A") %p) {
  %slot = alloca ptr, addrspace("A")
  store ptr %p, ptr %slot
  ret void
}

; FACT @in_metadata ret align 8 -- of two attachments the later counts
define ptr @in_metadata(ptr %p) {
  %q = load ptr, ptr %p, !align !{i64 64}, !align !0
  ret ptr %q
}

; FACT @wraps %p captures address, provenance -- the index times 8 is -8, so the load reads what was stored
define void @wraps(ptr %p) {
  %pair = alloca [2 x ptr]
  store ptr %p, ptr %pair
  %second = getelementptr ptr, ptr %pair, i64 1
  %first = getelementptr ptr, ptr %second, i64 2305843009213693951
  %q = load ptr, ptr %first
  store ptr %q, ptr @kept
  ret void
}

; FACT @sum_wraps %p captures address, provenance -- two halves of a 16-bit address space make a whole turn
define void @sum_wraps(ptr %p) {
  %slot = alloca ptr, addrspace(1)
  store ptr %p, ptr addrspace(1) %slot
  %half = getelementptr i8, ptr addrspace(1) %slot, i64 32768
  %whole = getelementptr i8, ptr addrspace(1) %half, i64 32768
  %q = load ptr, ptr addrspace(1) %whole
  store ptr %q, ptr @kept
  ret void
}

; FACT @stays_apart %p captures none -- the other field is read
define void @stays_apart(ptr %p) {
  %pair = alloca [2 x ptr]
  store ptr %p, ptr %pair
  %second = getelementptr ptr, ptr %pair, i64 2305843009213693953
  %q = load ptr, ptr %second
  store ptr %q, ptr @kept
  ret void
}

declare void @only_cold() #0
declare void @at_last_nounwind() #1
declare void @in_no_group() nounwind #9
declare void @group_says_more() readnone #2
declare void @old_word_wins() readonly memory(none)
declare void @later_captures(ptr nocapture captures(address)) nounwind
declare void @aligned_by_group() #3 align 64

; FACT @group_twice nounwind no -- the later definition counts
define void @group_twice() {
  call void @only_cold()
  ret void
}

define void @group_twice_yes() #9 {
  call void @at_last_nounwind()
  call void @in_no_group()
  ret void
}

; FACT @overridden memory read -- the group's `memory` replaces `readnone`
define void @overridden() {
  call void @group_says_more()
  ret void
}

; FACT @mixed memory read -- `readonly` replaces the `memory` beside it
define void @mixed() {
  call void @old_word_wins()
  ret void
}

; FACT @captures_twice %p captures address -- the later spelling counts
define void @captures_twice(ptr %p) {
  call void @later_captures(ptr %p)
  ret void
}

; FACT @function_address ret align 2 -- the group's alignment replaces the function's own
define ptr @function_address() {
  ret ptr @aligned_by_group
}

attributes #0 = { nounwind }
attributes #0 = { cold }
attributes #1 = { cold }
attributes #1 = { nounwind }
attributes #2 = { memory(read) }
attributes #3 = { align=2 }

!0 = !{%Word 8}

declare ptr @spelled_oddly(i64, i64) allockind("allo\63,zeroed") allocsize(u0x1) "alloc-family"="odd"

; HEAP @odd_allocator %small yes -- escapes and hexadecimal spell the same attributes
; HEAP @odd_allocator %large no -- the second argument is the size
define void @odd_allocator() {
  %small = call ptr @spelled_oddly(i64 100000, i64 8)
  %large = call ptr @spelled_oddly(i64 8, i64 100000)
  ret void
}
