; An `inalloca` stays the most recent alloca, and every call in a `strictfp` function says so too.
;--- before.ll
declare ptr @calloc(i64, i64)
declare void @take(ptr inalloca(i32))
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @f() strictfp {
  %1 = alloca inalloca i32
  %2 = call ptr @calloc(i64 1, i64 4) strictfp
  call void @take(ptr inalloca(i32) %1) strictfp
  ret void
}
;--- after.ll
declare ptr @calloc(i64, i64)
declare void @take(ptr inalloca(i32))
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @f() strictfp {
  %1 = alloca i8, i64 4, align 16
  %2 = alloca inalloca i32
  call void @llvm.memset.p0.i64(ptr align 16 %1, i8 0, i64 4, i1 false) strictfp
  call void @take(ptr inalloca(i32) %2) strictfp
  ret void
}
