; A marker that never runs would leave the slot dead, and free to share its bytes with another.
;--- before.ll
declare i8* @malloc(i64)
declare void @llvm.lifetime.start.p0i8(i64, i8* nocapture)

define i8 @f() {
  %m = call i8* @malloc(i64 1)
  store i8 1, i8* %m
  br i1 false, label %never, label %done
never:
  call void @llvm.lifetime.start.p0i8(i64 1, i8* %m)
  br label %done
done:
  %v = load i8, i8* %m
  ret i8 %v
}
;--- after.ll
declare i8* @malloc(i64)
declare void @llvm.lifetime.start.p0i8(i64, i8* nocapture)

define i8 @f() {
  %m = alloca i8, i64 1, align 16
  store i8 1, i8* %m
  br i1 false, label %never, label %done
never:
  br label %done
done:
  %v = load i8, i8* %m
  ret i8 %v
}
