; Each turn's object is new, so `!tbaa` may differ between turns. In one slot, a marker must keep the turns apart.
;--- before.ll
declare ptr @malloc(i64)

define void @f(i1 %again) {
entry:
  %once = call ptr @malloc(i64 4)
  br label %loop

loop:
  %m = call ptr @malloc(i64 4)
  store i32 1, ptr %m, !tbaa !0
  br i1 %again, label %loop, label %done

done:
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
;--- after.ll
declare ptr @malloc(i64)
declare void @llvm.lifetime.start.p0(i64, ptr)

define void @f(i1 %again) {
entry:
  %once = alloca i8, i64 4, align 16
  %m = alloca i8, i64 4, align 16
  br label %loop

loop:
  call void @llvm.lifetime.start.p0(i64 4, ptr %m)
  store i32 1, ptr %m, !tbaa !0
  br i1 %again, label %loop, label %done

done:
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
