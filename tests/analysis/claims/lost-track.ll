; What the model cannot follow, by a limit or because a call does more than it shows, must end in "no".
; Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-i64:64-n8:16:32:64-S128"

@sink = global ptr null
@kept = global ptr null
@live = global i32 0

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @longjmp(ptr, i32) noreturn nounwind
declare void @abort() noreturn nounwind

define void @put(ptr %pair, ptr %p) {
  %second = getelementptr inbounds i8, ptr %pair, i64 8
  store ptr %p, ptr %second
  ret void
}

; FACT @far %first captures none -- its field is never read
; FACT @far %p captures address, provenance -- the offsets add up to more than the model keeps exact
define void @far(ptr %first, ptr %p) {
entry:
  %pair = alloca [2 x ptr]
  call void @put(ptr %pair, ptr %first)
  %big = call ptr @malloc(i64 1300000000)
  %half = getelementptr inbounds i8, ptr %big, i64 600000000
  br label %next
next:
  %same = phi ptr [ %half, %entry ]
  %end = getelementptr inbounds i8, ptr %same, i64 600000000
  call void @put(ptr %end, ptr %p)
  %field = getelementptr inbounds i8, ptr %end, i64 8
  %bits = load i64, ptr %field
  %sum = add i64 %bits, 0
  store i64 %sum, ptr @sink
  ret void
}

declare void @free_with(ptr allocptr, i64) allockind("free") "alloc-family"="own"
declare void @_ZdlPvm(ptr, i64)

; FACT @contexts %size captures address -- `delete` takes the number for a size
; FACT @contexts %context captures address, provenance -- a program's own deallocator may make a pointer of it
define void @contexts(ptr %a, ptr %b, ptr %size, ptr %context) {
  %one = alloca i64
  %other = alloca i64
  store ptr %size, ptr %one
  store ptr %context, ptr %other
  %n = load i64, ptr %one
  %m = load i64, ptr %other
  call void @_ZdlPvm(ptr %a, i64 %n)
  call void @free_with(ptr %b, i64 %m)
  ret void
}

declare noalias ptr @take(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool"
declare void @vouched(ptr allocptr captures(none)) allockind("free") "alloc-family"="pool" nofree

; FACT @give nofree no -- it is a deallocator, though its body only counts
; FACT @give %p nofree no -- of this block
define void @give(ptr allocptr %p) allockind("free") "alloc-family"="pool" {
  %before = load i32, ptr @live
  %after = sub i32 %before, 1
  store i32 %after, ptr @live
  ret void
}

; FACT @drop nofree no -- it calls a deallocator
define void @drop(ptr %p) {
  call void @give(ptr %p)
  ret void
}

define void @drop_vouched(ptr %p) {
  call void @vouched(ptr %p)
  ret void
}

; HEAP @pooled %own yes -- both calls go
; HEAP @pooled %wrapped no -- the pool would get back a block that it never gave
; HEAP @pooled %promised no -- so it would where the deallocator says `nofree`
define void @pooled() {
  %own = call ptr @take(i64 8)
  call void @give(ptr %own)
  %wrapped = call ptr @take(i64 8)
  call void @drop(ptr %wrapped)
  %promised = call ptr @take(i64 8)
  call void @drop_vouched(ptr %promised)
  ret void
}

define noalias ptr @collect(i64 %n) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="gc" {
  %root = load ptr, ptr @sink
  store ptr %root, ptr @kept
  store ptr null, ptr @sink
  %p = call ptr @malloc(i64 %n)
  ret ptr %p
}

; LOCAL @rooted %found yes -- `malloc` leaves `@sink` alone
; LOCAL @rooted %moved no -- this allocator does not, and null is freed
define void @rooted() {
  %found = call ptr @malloc(i64 8)
  store ptr %found, ptr @sink
  %plain = call ptr @malloc(i64 8)
  %a = load ptr, ptr @sink
  call void @free(ptr %a)
  %moved = call ptr @malloc(i64 8)
  store ptr %moved, ptr @sink
  %collected = call ptr @collect(i64 8)
  %b = load ptr, ptr @sink
  call void @free(ptr %b)
  ret void
}

define ptr @renew(ptr %from, ptr %to) {
  %old = load ptr, ptr %from
  %new = call ptr @malloc(i64 4)
  store ptr %new, ptr %to
  ret ptr %old
}

define ptr @create(ptr %to) {
  %new = call ptr @malloc(i64 4)
  store ptr %new, ptr %to
  ret ptr %new
}

; LOCAL @renewed %same yes -- the result is the new object
; LOCAL @renewed %old no -- the result is what the slot held before
define void @renewed() {
  %one = alloca ptr
  %same = call ptr @create(ptr %one)
  %a = load ptr, ptr %one
  store ptr %a, ptr @kept
  call void @free(ptr %same)
  %other = alloca ptr
  store ptr null, ptr %other
  %old = call ptr @renew(ptr %other, ptr %other)
  %b = load ptr, ptr %other
  store ptr %b, ptr @sink
  call void @free(ptr %old)
  ret void
}

define i32 @fill(ptr %context, i1 %publishes) {
entry:
  %slot = load ptr, ptr %context
  br i1 %publishes, label %public, label %private
public:
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr @sink
  store ptr %p, ptr %slot
  ret i32 0
private:
  %q = call ptr @malloc(i64 4)
  store ptr %q, ptr %slot
  ret i32 0
}

define i32 @fill_privately(ptr %context) {
  %slot = load ptr, ptr %context
  %q = call ptr @malloc(i64 4)
  store ptr %q, ptr %slot
  ret i32 0
}

; LOCAL @filled %private yes -- the slot dies with the frame
; LOCAL @filled %either no -- what it gets may be in `@sink` too
define void @filled(i1 %publishes) {
  %slot = alloca ptr
  %context = alloca ptr
  store ptr %slot, ptr %context
  %private = call i32 @fill_privately(ptr %context)
  %either = call i32 @fill(ptr %context, i1 %publishes)
  ret void
}

define void @check(i1 %failed) {
entry:
  br i1 %failed, label %jump, label %done
jump:
  call void @longjmp(ptr @kept, i32 1)
  unreachable
done:
  ret void
}

; LOCAL @jumps %early yes -- it is freed before the jump
; LOCAL @jumps %late no -- the jump ends the frame, and `@sink` still has it
define void @jumps(i1 %failed) {
  %early = call ptr @malloc(i64 400)
  store ptr %early, ptr @sink
  call void @free(ptr %early)
  %late = call ptr @malloc(i64 400)
  store ptr %late, ptr @sink
  call void @check(i1 %failed)
  call void @free(ptr %late)
  ret void
}

; LOCAL @aborts %p yes -- nothing runs after the frame has ended
define void @aborts(i1 %failed) {
entry:
  %p = call ptr @malloc(i64 400)
  store ptr %p, ptr @sink
  br i1 %failed, label %stop, label %done
stop:
  call void @abort()
  unreachable
done:
  call void @free(ptr %p)
  ret void
}
