@table = global [64 x i8] zeroinitializer

declare i32 @unknown()
declare void @insists(i32 noundef)
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.abs.i32(i32, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)

; FACT @switched %k noundef yes -- a switch on undef is undefined
define void @switched(i32 %k) {
  switch i32 %k, label %done [ i32 1, label %done ]
done:
  ret void
}

; FACT @divisor %d noundef no -- with one bit surely set, the others may be undef
define i32 @divisor(i32 %d) {
  %q = udiv i32 7, %d
  ret i32 %q
}

; FACT @selected %c noundef no -- a select only passes poison on
; FACT @selected ret noundef no -- though both arms are literals
define i32 @selected(i1 %c) {
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; FACT @spilled %n noundef yes -- the callee insists, by way of a slot
define void @spilled(i32 %n) {
  %slot = alloca i32
  store i32 %n, ptr %slot
  %v = load i32, ptr %slot
  call void @insists(i32 %v)
  ret void
}

; FACT @promised_result %n noundef yes -- the header forbids returning anything else
define noundef i32 @promised_result(i32 %n) {
  ret i32 %n
}

; FACT @used_first ret noundef yes -- it was passed as noundef on the way
define i32 @used_first() {
  %v = call i32 @unknown()
  call void @insists(i32 %v)
  ret i32 %v
}

; FACT @short_shift ret noundef yes -- the amount is below the width
define i32 @short_shift(i32 noundef %x) {
  %r = shl i32 %x, 31
  ret i32 %r
}

; FACT @any_shift ret noundef no -- the amount may not be
define i32 @any_shift(i32 noundef %x, i32 noundef %by) {
  %r = shl i32 %x, %by
  ret i32 %r
}

; FACT @shift_by_a_sum ret noundef no -- each term is below the width, but not their sum
define i32 @shift_by_a_sum(i32 noundef %x) {
  %r = shl i32 %x, add (i32 16, i32 16)
  ret i32 %r
}

; FACT @floating ret noundef yes -- NaN is a value like any other
define float @floating(float noundef %x) {
  %r = fdiv float %x, 0.0
  ret float %r
}

; FACT @fast ret noundef no -- with nnan it is poison
define float @fast(float noundef %x) {
  %r = fdiv nnan float %x, 0.0
  ret float %r
}

; FACT @rounded ret noundef no -- it may not fit
define i32 @rounded(float noundef %x) {
  %r = fptosi float %x to i32
  ret i32 %r
}

; FACT @larger ret noundef yes -- the intrinsic makes no poison
define i32 @larger(i32 noundef %x) {
  %r = call i32 @llvm.smax.i32(i32 %x, i32 0)
  ret i32 %r
}

; FACT @magnitude ret noundef no -- this one does, of the least number
define i32 @magnitude(i32 noundef %x) {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 true)
  ret i32 %r
}

; FACT @ranged ret noundef no -- the header makes poison of a larger number
define range(i32 0, 4) i32 @ranged(i32 noundef %x) {
  ret i32 %x
}

; FACT @in_range ret noundef yes -- this number is never larger
define range(i32 0, 4) i32 @in_range(i32 noundef %x) {
  %low = and i32 %x, 3
  ret i32 %low
}

; FACT @in_a_wider_range ret noundef yes -- nor is the callee's
define range(i32 0, 5) i32 @in_a_wider_range() {
  %r = call i32 @in_range(i32 9)
  ret i32 %r
}

; FACT @narrowed_at_the_call ret noundef no -- but it may be 3
define i32 @narrowed_at_the_call(i32 noundef %x) {
  %r = call range(i32 0, 3) i32 @in_range(i32 %x)
  ret i32 %r
}

; FACT @overaligned ret noundef no -- the header makes poison of an address that is less aligned
define align 128 ptr @overaligned() {
  ret ptr @table
}

; FACT @kept_promise ret noundef yes -- this promise is met
define nonnull ptr @kept_promise() {
  ret ptr @table
}

; FACT @poisoned_at_the_call %p noundef no -- the argument is less aligned than the call says
; FACT @poisoned_at_the_call %p dereferenceable 0 -- and poison cannot be loaded from
define internal void @poisoned_at_the_call(ptr %p) {
  ret void
}

; FACT @given_literals %n noundef yes -- by every caller
; FACT @given_literals %m noundef no -- one passes undef
define internal void @given_literals(i32 %n, i32 %m) {
  ret void
}

define void @calls() {
  call void @poisoned_at_the_call(ptr align 128 @table)
  call void @given_literals(i32 1, i32 2)
  call void @given_literals(i32 3, i32 undef)
  ret void
}

; FACT @pair ret noundef yes -- each member is
define { i32, <2 x i8> } @pair() {
  ret { i32, <2 x i8> } { i32 1, <2 x i8> <i8 1, i8 2> }
}

; FACT @pair_with_a_hole ret noundef no -- one lane is not
define { i32, <2 x i8> } @pair_with_a_hole() {
  ret { i32, <2 x i8> } { i32 1, <2 x i8> <i8 1, i8 poison> }
}

; FACT @counted ret noundef yes -- round the loop, it stays well defined
define i32 @counted(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}

; FACT @set_on_one_path ret noundef no -- the slot is unset on the other
define i32 @set_on_one_path(i1 %c) {
entry:
  %slot = alloca i32
  br i1 %c, label %set, label %done
set:
  store i32 1, ptr %slot
  br label %done
done:
  %v = load i32, ptr %slot
  ret i32 %v
}

; FACT @set_in_this_life ret noundef yes -- the store follows the marker
define i32 @set_in_this_life() {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 1, ptr %slot
  %v = load i32, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret i32 %v
}

; FACT @set_in_an_earlier_life ret noundef no -- the marker makes the slot undef again
define i32 @set_in_an_earlier_life() {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 1, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @llvm.lifetime.start.p0(ptr %slot)
  %v = load i32, ptr %slot
  ret i32 %v
}

; FACT @released ret noundef no -- a load of a stack object outside its life gives poison
define i32 @released() {
  %top = call ptr @llvm.stacksave.p0()
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @llvm.stackrestore.p0(ptr %top)
  %v = load i32, ptr %slot
  ret i32 %v
}

; FACT @older_than_the_save ret noundef yes
define i32 @older_than_the_save() {
  %slot = alloca i32
  %top = call ptr @llvm.stacksave.p0()
  store i32 1, ptr %slot
  call void @llvm.stackrestore.p0(ptr %top)
  %v = load i32, ptr %slot
  ret i32 %v
}

; FACT @copied_with_a_range ret noundef no -- the load makes poison of a larger number
define i32 @copied_with_a_range(i32 noundef %n) {
  %slot = alloca i32
  store i32 %n, ptr %slot
  %v = load i32, ptr %slot, !range !0
  ret i32 %v
}

; FACT @the_end ret noundef yes -- one past the end is in bounds
define ptr @the_end() {
  ret ptr getelementptr inbounds (i8, ptr @table, i64 64)
}

; FACT @past_the_end ret noundef no -- two past is not
define ptr @past_the_end() {
  ret ptr getelementptr inbounds (i8, ptr @table, i64 65)
}

; FACT @out_and_back ret noundef no -- the first step leaves the object
define ptr @out_and_back() {
  %out = getelementptr inbounds i8, ptr @table, i64 100
  %back = getelementptr inbounds i8, ptr %out, i64 -96
  ret ptr %back
}

; FACT @plain_step ret noundef yes -- without flags any sum will do
define ptr @plain_step(ptr noundef %p, i64 noundef %k) {
  %at = getelementptr i8, ptr %p, i64 %k
  ret ptr %at
}

; FACT @plain_step_by_poison ret noundef no -- but not any index
define ptr @plain_step_by_poison(ptr noundef %p, i64 %k) {
  %at = getelementptr i8, ptr %p, i64 %k
  ret ptr %at
}

; FACT @step_by_undef ret noundef no -- nor a constant one
define ptr @step_by_undef() {
  %at = getelementptr inbounds [0 x i8], ptr @table, i64 undef
  ret ptr %at
}

!0 = !{i32 0, i32 4}

declare ptr @pool_get(i64) allockind("alloc,uninitialized") "alloc-family"="pool"
declare i32 @pool_put(ptr allocptr) allockind("free") "alloc-family"="pool"

; FACT @from_the_pool ret noundef yes -- an allocator gives an object or null
define ptr @from_the_pool() {
  %r = call ptr @pool_get(i64 8)
  ret ptr %r
}

; FACT @back_to_the_pool ret noundef no -- `allockind` says nothing of a deallocator's result
define i32 @back_to_the_pool(ptr %p) {
  %r = call i32 @pool_put(ptr %p)
  ret i32 %r
}
