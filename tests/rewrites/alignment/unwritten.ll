; `align` goes before the attachments.
;--- before.ll
define i8 @f() {
  %slot = alloca { i8, i8 }, align 4
  store { i8, i8 } { i8 1, i8 2 }, ptr %slot
  %v = load i8, ptr %slot, !noundef !0
  ret i8 %v
}

!0 = !{}
;--- after.ll
define i8 @f() {
  %slot = alloca { i8, i8 }, align 4
  store { i8, i8 } { i8 1, i8 2 }, ptr %slot, align 4
  %v = load i8, ptr %slot, align 4, !noundef !0
  ret i8 %v
}

!0 = !{}
