; On `byval`, alignment is part of the ABI, and a musttail call must match its caller.
;--- before.ll
declare void @next(ptr byval(i64) align 2)

define void @f(ptr byval(i64) align 2 %p) {
  %v = load i64, ptr %p, align 8
  musttail call void @next(ptr byval(i64) align 2 %p)
  ret void
}
;--- after.ll
declare void @next(ptr byval(i64) align 2)

define void @f(ptr byval(i64) align 2 captures(none) nofree readonly %p) {
  %v = load i64, ptr %p, align 8
  musttail call void @next(ptr byval(i64) align 2 %p)
  ret void
}
