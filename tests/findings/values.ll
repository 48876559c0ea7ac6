; Undefined values, and constants that an instruction cannot take.
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare void @fill(ptr)
declare void @strict(i32 noundef)
declare void @lenient(i32)
declare void @by_reference(ptr dereferenceable(4))
declare void @poisoned_by_null(ptr nonnull)
declare void @needs_one(ptr nonnull noundef)

define void @literals(i32 %x) {
  call void @strict(i32 undef) ; undefined-value: Argument 1 must be well defined, but is `undef`
  call void @lenient(i32 poison)
  %sum = add i32 %x, poison
  call void @strict(i32 %sum) ; undefined-value: `%sum`, which is poison
  %masked = and i32 undef, 0
  call void @strict(i32 %masked)
  %wide = zext i8 undef to i32
  %never = icmp ugt i32 %wide, 300
  br i1 %never, label %one, label %two
one:
  ret void
two:
  switch i32 %wide, label %one [] ; undefined-value: This branches on `%wide`, which is `undef`
}

define noundef i32 @unchosen(i1 %c, i32 %x) {
  %v = select i1 %c, i32 %x, i32 poison
  ret i32 %v
}

define noundef { i32, i32 } @built_from_poison(i32 %x) {
  %half = insertvalue { i32, i32 } poison, i32 %x, 0
  %pair = insertvalue { i32, i32 } %half, i32 %x, 1
  ret { i32, i32 } %pair
}

define noundef i32 @overflows() {
  %fine = add i32 2147483647, 1
  call void @strict(i32 %fine)
  %v = add nsw i32 2147483647, 1
  ret i32 %v ; undefined-value: This overflows, against its `nsw`.
}

define void @wild_pointer() {
  %slot = alloca ptr
  %p = load ptr, ptr %slot
  store i32 0, ptr %p ; undefined-value fix: comes from `%slot` before it is written
  ret void
}

define void @written_too_late() {
  %a = alloca i32
  %v = load i32, ptr %a
  %twice = mul i32 %v, 2
  call void @fill(ptr %a)
  %w = load i32, ptr %a
  call void @strict(i32 %w)
  call void @strict(i32 %twice) ; undefined-value fix: Nothing has written these bytes of `%a`
  ret void
}

define void @other_field() {
  %pair = alloca { i32, i32 }
  store i32 1, ptr %pair
  %at = getelementptr i32, ptr %pair, i64 1
  %v = load i32, ptr %at
  %copy = alloca i32
  store i32 %v, ptr %copy
  %w = load i32, ptr %copy
  call void @strict(i32 %w) ; undefined-value fix: from `%pair`
  ret void
}

define void @bit_field() {
  %bits = alloca i32
  %old = load i32, ptr %bits
  %cleared = and i32 %old, -2
  %new = or i32 %cleared, 1
  store i32 %new, ptr %bits
  %all = load i32, ptr %bits
  %bit = and i32 %all, 1
  call void @strict(i32 %bit)
  ret void
}

define void @heap() {
  %raw = call ptr @malloc(i64 4)
  %v = load i32, ptr %raw
  call void @strict(i32 %v) ; undefined-value: from `%raw`
  %zeroed = call ptr @calloc(i64 1, i64 4)
  %w = load i32, ptr %zeroed
  call void @strict(i32 %w)
  call void @free(ptr %raw)
  call void @free(ptr %zeroed)
  ret void
}

define i32 @says_noundef() {
  %a = alloca i32
  %v = load i32, ptr %a, !noundef !{} ; undefined-value fix: This load is `!noundef`
  ret i32 %v
}

define void @written_on_one_path(i1 %c) {
entry:
  %a = alloca i32
  %b = alloca i32
  br i1 %c, label %set, label %join
set:
  store i32 1, ptr %a
  store i32 1, ptr %b
  br label %join
join:
  %merged = phi i32 [ 1, %set ], [ undef, %entry ]
  %v = load i32, ptr %a
  call void @strict(i32 %v) ; undefined-value fix: on the path shown
  br i1 %c, label %use, label %out
use:
  %w = load i32, ptr %b
  call void @strict(i32 %w)
  call void @strict(i32 %merged)
  br label %out
out:
  call void @strict(i32 %merged) ; undefined-value: on the path shown
  ret void
}

define void @divisions(i32 %x, <2 x i32> %v, double %d) {
  %slot = alloca i32
  store i32 0, ptr %slot
  %zero = load i32, ptr %slot
  %a = urem i32 %x, %zero ; division-by-zero: This is always 0.
  %b = udiv <2 x i32> %v, <i32 1, i32 0> ; division-by-zero: divides by zero
  %c = sdiv i32 -2147483648, -1 ; division-by-zero: overflows
  %e = sdiv i32 %x, -1
  %f = fdiv double %d, 0.0
  %none = icmp eq i32 %x, 0
  br i1 %none, label %wrong, label %right
wrong:
  %g = sdiv i32 1, %x ; division-by-zero: only if the divisor is 0
  ret void
right:
  %h = sdiv i32 1, %x
  ret void
}

define void @shifts_and_lanes(i8 %x, <2 x i8> %v, <vscale x 2 x i8> %s, i1 %c) {
  %a = lshr i8 %x, 8 ; oversized-shift: 8 bits by 8
  %b = ashr i8 %x, 7
  %d = shl <2 x i8> %v, splat (i8 9) ; oversized-shift: by 9
  %spare = shl i8 %x, 8
  %e = select i1 %c, i8 %spare, i8 0
  %f = insertelement <2 x i8> %v, i8 0, i64 2 ; lane-out-of-range: lane 2
  %g = extractelement <vscale x 2 x i8> %s, i64 2
  ret void
}

define nonnull noundef ptr @nulls() {
  call void @by_reference(ptr null) ; null-for-nonnull: must be `dereferenceable`
  call void @poisoned_by_null(ptr null)
  call void @poisoned_by_null(ptr noundef null) ; null-for-nonnull: must be `nonnull noundef`
  %slot = alloca ptr
  store ptr null, ptr %slot
  %p = load ptr, ptr %slot
  call void @needs_one(ptr %p) ; null-for-nonnull: is promised here
  ret ptr null ; null-for-nonnull: This returns null
}

define noundef {} @nothing_to_write() {
  %a = alloca {}
  %v = load {}, ptr %a
  ret {} %v
}

define void @before_the_end() {
  call void @needs_one(ptr null) noreturn ; null-for-nonnull: is null
  unreachable
}

define noundef i32 @sum_never_started(i32 %n) {
entry:
  %sum = alloca i32
  br label %turn
turn:
  %i = phi i32 [ 0, %entry ], [ %next, %turn ]
  %old = load i32, ptr %sum
  %new = add i32 %old, %i
  store i32 %new, ptr %sum
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %turn, label %out
out:
  %total = load i32, ptr %sum
  ret i32 %total ; undefined-value fix
}

define noundef i32 @sum_started(i32 %n) {
entry:
  %sum = alloca i32
  store i32 0, ptr %sum
  br label %turn
turn:
  %i = phi i32 [ 0, %entry ], [ %next, %turn ]
  %old = load i32, ptr %sum
  %new = add i32 %old, %i
  store i32 %new, ptr %sum
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %turn, label %out
out:
  %total = load i32, ptr %sum
  ret i32 %total
}

define noundef i32 @sum_from_undef(i32 %n) {
entry:
  br label %turn
turn:
  %i = phi i32 [ 0, %entry ], [ %next, %turn ]
  %old = phi i32 [ undef, %entry ], [ %new, %turn ]
  %new = add i32 %old, %i
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %turn, label %out
out:
  ret i32 %new ; undefined-value
}

define i32 @shift_that_is_also_returned(i32 %x, i1 %c, ptr %out) {
  %low = lshr i32 %x, 32 ; oversized-shift
  %both = or i32 %x, %low
  %chosen = select i1 %c, i32 %x, i32 %both
  store i32 %chosen, ptr %out
  ret i32 %both
}
