; The call fits the module's own declaration, which has the alignment operand of LLVM 6.
;--- before.ll
declare ptr @calloc(i64, i64)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i32, i1)

define i32 @f() {
  %m = call ptr @calloc(i64 1, i64 4)
  %v = load i32, ptr %m
  ret i32 %v
}
;--- after.ll
declare ptr @calloc(i64, i64)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i32, i1)

define i32 @f() {
  %m = alloca i8, i64 4, align 16
  call void @llvm.memset.p0.i64(ptr align 16 %m, i8 0, i64 4, i32 16, i1 false)
  %v = load i32, ptr %m
  ret i32 %v
}
