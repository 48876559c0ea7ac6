; A declaration of the marker, with its size, would not fit the call that the module has already.
;--- before.ll
declare ptr @malloc(i64)
declare void @use(ptr captures(none) nofree)

define void @other() {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  ret void
}

define void @f(i1 %again) {
entry:
  br label %loop

loop:
  %m = call ptr @malloc(i64 4)
  call void @use(ptr %m)
  br i1 %again, label %loop, label %done

done:
  ret void
}
;--- after.ll
declare ptr @malloc(i64)
declare void @use(ptr captures(none) nofree)

define void @other() {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  ret void
}

define void @f(i1 %again) {
entry:
  %m = alloca i8, i64 4, align 16
  br label %loop

loop:
  call void @llvm.lifetime.start.p0(i64 4, ptr %m)
  call void @use(ptr %m)
  br i1 %again, label %loop, label %done

done:
  ret void
}
