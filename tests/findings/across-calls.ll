; Values and sizes that are wrong only for what the other side of a call does with them, and undefined members.

%Wide = type { i64, i64, i64 }

declare void @make(ptr sret(%Wide))
declare void @view(ptr dereferenceable(16))
declare void @take(i32 noundef)
declare void @check(ptr)

define i32 @is_set(ptr %flag) {
  %value = load i32, ptr %flag
  %set = icmp ne i32 %value, 0
  br i1 %set, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

define i32 @fetch(ptr %from) {
  %value = load i32, ptr %from
  ret i32 %value
}

define void @fill_and_take(ptr %to, ptr %from) {
  store i32 1, ptr %to
  %value = load i32, ptr %from
  call void @take(i32 %value)
  ret void
}

define void @take_if(i1 %wanted, i32 %value) {
  br i1 %wanted, label %yes, label %no
yes:
  call void @take(i32 %value)
  br label %no
no:
  ret void
}

define void @unwritten_below() {
  %flag = alloca i32
  %copied = alloca i32
  %filled = alloca i32
  call i32 @is_set(ptr %flag) ; undefined-value fix: `@is_set` needs a defined value in `%flag` | `%set` must be well defined
  call i32 @fetch(ptr %copied)
  call void @fill_and_take(ptr %filled, ptr %filled)
  store i32 0, ptr %copied
  call i32 @is_set(ptr %copied)
  ret void
}

define void @undefined_below(i1 %c) {
  call void @take_if(i1 false, i32 undef)
  call void @take_if(i1 %c, i32 undef)
  call void @take_if(i1 true, i32 undef) ; undefined-value: in argument 2, which is `undef`
  ret void
}

define ptr @nothing() {
  ret ptr null
}

define void @null_result() {
  %p = call ptr @nothing()
  store i8 0, ptr %p ; null-access: `@nothing` returns nothing but null
  ret void
}

define void @null_result_checked() {
  %p = call ptr @nothing()
  call void @check(ptr %p)
  store i8 0, ptr %p
  ret void
}

define void @too_small() {
  %small = alloca i64
  %wide = alloca %Wide
  call void @make(ptr sret(%Wide) %wide)
  call void @view(ptr %wide)
  call void @make(ptr sret(%Wide) %small) ; out-of-bounds: `sret(%Wide)`, which takes 24 bytes, but `%small` has 8
  call void @view(ptr %small) ; out-of-bounds: `dereferenceable(16)`
  ret void
}

define noundef <2 x i32> @lanes(i32 %x, i64 %i) {
  %half = insertelement <2 x i32> poison, i32 %x, i32 0
  %whole = insertelement <2 x i32> %half, i32 %x, i32 1
  %any = insertelement <2 x i32> %half, i32 %x, i64 %i
  %first = extractelement <2 x i32> %half, i32 0
  call void @take(i32 %first)
  %maybe = extractelement <2 x i32> %any, i32 1
  call void @take(i32 %maybe)
  %second = extractelement <2 x i32> %half, i32 1
  call void @take(i32 %second) ; undefined-value: which is poison
  ret <2 x i32> %whole
}

define noundef { i32, i32 } @member() {
  ret { i32, i32 } { i32 1, i32 undef } ; undefined-value: a constant that holds `undef`
}

define noundef { i32, {} } @empty_member() {
  ret { i32, {} } { i32 1, {} undef }
}

define void @arms(i1 %c) {
  %one = select i1 %c, i32 undef, i32 1
  call void @take(i32 %one)
  %both = select i1 %c, i32 undef, i32 poison
  call void @take(i32 %both) ; undefined-value: which is `undef`
  ret void
}

define i32 @masked_divisor(i32 %x) {
  %none = and i32 %x, 0
  %rest = urem i32 %x, %none ; division-by-zero
  ret i32 %rest
}

define <2 x i32> @one_lane_shifted_out(<2 x i32> %x) {
  %unread = shl <2 x i32> %x, <i32 1, i32 32>
  %splat = shufflevector <2 x i32> %unread, <2 x i32> poison, <2 x i32> zeroinitializer
  %shifted = shl <2 x i32> %splat, <i32 1, i32 32> ; oversized-shift: by 32
  ret <2 x i32> %shifted
}
