; On a heap object the markers meant little. On an alloca they would end its life.
;--- before.ll
declare i8* @malloc(i64)
declare void @llvm.lifetime.start.p0i8(i64, i8* nocapture)
declare void @llvm.lifetime.end.p0i8(i64, i8* nocapture)

define i8 @f() {
  %m = call i8* @malloc(i64 1)
  call void @llvm.lifetime.start.p0i8(i64 1, i8* %m)
  store i8 1, i8* %m
  %v = load i8, i8* %m
  call void @llvm.lifetime.end.p0i8(i64 1, i8* %m)
  ret i8 %v
}
;--- after.ll
declare i8* @malloc(i64)
declare void @llvm.lifetime.start.p0i8(i64, i8* nocapture)
declare void @llvm.lifetime.end.p0i8(i64, i8* nocapture)

define i8 @f() {
  %m = alloca i8, i64 1, align 16
  store i8 1, i8* %m
  %v = load i8, i8* %m
  ret i8 %v
}
