; REFUSED: already says
; `#7` is not defined, so it could hold anything. `align 8` must not be written again on every run.
declare void @use(ptr)

define void @f() {
  %slot = alloca i64, align 8
  call void @use(ptr align 8 %slot) #7
  ret void
}
