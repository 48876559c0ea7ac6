; A callee in another module may access each turn's object by another `!tbaa` type. A library function does not.
;--- before.ll
declare ptr @malloc(i64)
declare void @use(ptr captures(none) nofree)
declare void @bzero(ptr, i64)
declare void @llvm.lifetime.start.p0(ptr)

define void @f(i1 %again) {
entry:
  br label %loop

loop:
  %lent = call ptr @malloc(i64 4)
  call void @use(ptr %lent)
  %own = call ptr @malloc(i64 4)
  call void @bzero(ptr %own, i64 4)
  br i1 %again, label %loop, label %done

done:
  ret void
}
;--- after.ll
declare ptr @malloc(i64)
declare void @use(ptr captures(none) nofree)
declare void @bzero(ptr, i64)
declare void @llvm.lifetime.start.p0(ptr)

define void @f(i1 %again) {
entry:
  %lent = alloca i8, i64 4, align 16
  %own = alloca i8, i64 4, align 16
  br label %loop

loop:
  call void @llvm.lifetime.start.p0(ptr %lent)
  call void @use(ptr %lent)
  call void @bzero(ptr %own, i64 4)
  br i1 %again, label %loop, label %done

done:
  ret void
}
