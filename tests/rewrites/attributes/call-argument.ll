;--- before.ll
declare void @use(ptr, ptr)

define void @f() {
  %slot = alloca i64, align 8
  call void @use(ptr align 2 nonnull %slot, ptr %slot)
  ret void
}
;--- after.ll
declare void @use(ptr, ptr)

define void @f() {
  %slot = alloca i64, align 8
  call void @use(ptr nonnull align 8 %slot, ptr align 8 %slot)
  ret void
}
