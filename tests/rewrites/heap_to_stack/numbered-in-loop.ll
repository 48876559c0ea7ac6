; The alloca goes to the entry block and the zeroing stays in the loop, so values and blocks take new numbers.
;--- before.ll
declare ptr @calloc(i64, i64)
declare void @free(ptr)

define i32 @f(i32 %0) {
  br label %2

2:
  %3 = phi i32 [ 0, %1 ], [ %6, %2 ]
  %4 = call ptr @calloc(i64 2, i64 4)
  %5 = load i32, ptr %4
  store i32 1, ptr %4
  call void @free(ptr %4)
  %6 = add i32 %3, 1
  %7 = icmp eq i32 %6, %0
  br i1 %7, label %8, label %2

8:
  ret i32 %5
}
;--- after.ll
declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i32 @f(i32 %0) {
  %2 = alloca i8, i64 8, align 16
  br label %3

3:
  %4 = phi i32 [ 0, %1 ], [ %6, %3 ]
  call void @llvm.memset.p0.i64(ptr align 16 %2, i8 0, i64 8, i1 false)
  %5 = load i32, ptr %2
  store i32 1, ptr %2
  %6 = add i32 %4, 1
  %7 = icmp eq i32 %6, %0
  br i1 %7, label %8, label %3

8:
  ret i32 %5
}
