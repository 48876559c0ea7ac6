; A pointer to a few bytes of the holder's own, which an allocation replaces, as in a string.
; Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-i64:64-n8:16:32:64-S128"

@sink = global ptr null

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @show(ptr) nounwind
declare noalias ptr @make(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
declare i32 @personality(...)

define internal i8 @last(ptr %holder, i64 %n) {
  %text = load ptr, ptr %holder
  %at = getelementptr inbounds i8, ptr %text, i64 %n
  %c = load i8, ptr %at
  ret i8 %c
}

define internal void @publish(ptr %holder) {
  %text = load ptr, ptr %holder
  store ptr %text, ptr @sink
  ret void
}

; LOCAL @replaced %m yes -- where it exists, the signed index starts from it and not from the holder
define i8 @replaced(i1 %long, i64 %n) {
entry:
  %s = alloca [4 x ptr]
  %small = getelementptr inbounds i8, ptr %s, i64 16
  store ptr %small, ptr %s
  br i1 %long, label %grow, label %use
grow:
  %m = call ptr @malloc(i64 %n)
  store ptr %m, ptr %s
  br label %use
use:
  %c = call i8 @last(ptr %s, i64 %n)
  ret i8 %c
}

; LOCAL @read_first %m no -- the old pointer leads back to the field, whose bytes are returned
define i64 @read_first(i64 %n) {
  %s = alloca [4 x ptr]
  %small = getelementptr inbounds i8, ptr %s, i64 16
  store ptr %small, ptr %s
  %old = load ptr, ptr %s
  %m = call ptr @malloc(i64 %n)
  store ptr %m, ptr %s
  %at = getelementptr inbounds i8, ptr %old, i64 -16
  %bytes = load i64, ptr %at
  ret i64 %bytes
}

; LOCAL @published_first %m no -- other code gets the holder through the old pointer
define void @published_first(i64 %n) {
  %s = alloca [4 x ptr]
  store ptr %s, ptr %s
  call void @publish(ptr %s)
  %m = call ptr @malloc(i64 %n)
  store ptr %m, ptr %s
  call void @show(ptr null)
  ret void
}

; LOCAL @put_back %m no -- the small buffer is stored again afterwards
define i8 @put_back(i64 %n) {
  %s = alloca [4 x ptr]
  %small = getelementptr inbounds i8, ptr %s, i64 16
  store ptr %small, ptr %s
  %m = call ptr @malloc(i64 %n)
  store ptr %m, ptr %s
  %second = getelementptr inbounds i8, ptr %s, i64 8
  store ptr %m, ptr %second
  store ptr %small, ptr %s
  %c = call i8 @last(ptr %s, i64 %n)
  ret i8 %c
}

; LOCAL @other_field %m no -- the small buffer is not replaced
define i8 @other_field(i64 %n) {
  %s = alloca [4 x ptr]
  %small = getelementptr inbounds i8, ptr %s, i64 16
  store ptr %small, ptr %s
  %m = call ptr @malloc(i64 %n)
  %second = getelementptr inbounds i8, ptr %s, i64 8
  store ptr %m, ptr %second
  %c = call i8 @last(ptr %s, i64 %n)
  ret i8 %c
}

; LOCAL @next_turn %m no -- a later turn has the small buffer, and reads the field that keeps this turn's object
define i8 @next_turn(i64 %n) {
entry:
  %s = alloca [4 x ptr]
  %small = getelementptr inbounds i8, ptr %s, i64 16
  %second = getelementptr inbounds i8, ptr %s, i64 8
  br label %turn
turn:
  %long = phi i1 [ true, %entry ], [ false, %grow ]
  store ptr %small, ptr %s
  br i1 %long, label %grow, label %use
grow:
  %m = call ptr @malloc(i64 %n)
  store ptr %m, ptr %s
  store ptr %m, ptr %second
  br label %turn
use:
  %c = call i8 @last(ptr %s, i64 %n)
  ret i8 %c
}

; LOCAL @shown %m yes -- other code gets the characters but not the holder, so the free gets the object
define void @shown(i1 %long, i64 %n) personality ptr @personality {
entry:
  %s = alloca [4 x ptr]
  %small = getelementptr inbounds i8, ptr %s, i64 16
  store ptr %small, ptr %s
  br i1 %long, label %grow, label %use
grow:
  %m = invoke ptr @make(i64 %n) to label %made unwind label %failed
made:
  store ptr %m, ptr %s
  br label %use
use:
  %text = load ptr, ptr %s
  call void @show(ptr %text)
  %again = load ptr, ptr %s
  %is_small = icmp eq ptr %again, %small
  br i1 %is_small, label %done, label %release
release:
  call void @free(ptr %again)
  br label %done
done:
  ret void
failed:
  %error = landingpad { ptr, i32 } cleanup
  call void @show(ptr %s)
  resume { ptr, i32 } %error
}

; LOCAL @shown_and_kept %m no -- nothing frees it
define void @shown_and_kept(i64 %n) {
  %s = alloca [4 x ptr]
  %small = getelementptr inbounds i8, ptr %s, i64 16
  store ptr %small, ptr %s
  %m = call ptr @malloc(i64 %n)
  store ptr %m, ptr %s
  %text = load ptr, ptr %s
  call void @show(ptr %text)
  ret void
}

define internal ptr @large() {
  %m = call ptr @malloc(i64 800)
  ret ptr %m
}

define internal ptr @nothing() {
  ret ptr null
}

; LOCAL @target_of_other_runs %m no -- no run that calls it has the target that allocates, so there is nothing to judge
define void @target_of_other_runs(i1 %c) {
entry:
  %s = alloca [4 x ptr]
  %target = alloca ptr
  %small = getelementptr inbounds i8, ptr %s, i64 16
  store ptr %small, ptr %s
  store ptr @nothing, ptr %target
  br i1 %c, label %other, label %go
other:
  store ptr @large, ptr %target
  call void @show(ptr %s)
  ret void
go:
  %f = load ptr, ptr %target
  %m = call ptr %f()
  store ptr %m, ptr %s
  ret void
}
