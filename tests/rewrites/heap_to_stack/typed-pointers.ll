; LLVM 14 needs a bitcast, and its own name for memset.
;--- before.ll
%pair = type { i32, i32 }
declare %pair* @calloc(i64, i64)

define i32 @f() {
  %m = call %pair* @calloc(i64 1, i64 8)
  %second = getelementptr %pair, %pair* %m, i64 0, i32 1
  %v = load i32, i32* %second
  ret i32 %v
}
;--- after.ll
%pair = type { i32, i32 }
declare %pair* @calloc(i64, i64)
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)

define i32 @f() {
  %m.stack = alloca i8, i64 8, align 16
  %m = bitcast i8* %m.stack to %pair*
  call void @llvm.memset.p0i8.i64(i8* align 16 %m.stack, i8 0, i64 8, i1 false)
  %second = getelementptr %pair, %pair* %m, i64 0, i32 1
  %v = load i32, i32* %second
  ret i32 %v
}
