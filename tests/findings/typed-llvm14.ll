; Typed pointers, and the older spellings.
declare i8* @malloc(i64)
declare void @free(i8*)
declare void @takes(i32*)
declare i32 @variadic(i8*, ...)
declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.lifetime.end.p0i8(i64, i8*)

define i32 @casts(i8* %s) {
  call void bitcast (void (i32*)* @takes to void (i8*)*)(i8* %s)
  call void bitcast (void (i32*)* @takes to void (i64)*)(i64 0) ; call-mismatch: but is called as `void (i64)`
  %fixed = bitcast i32 (i8*, ...)* @variadic to i32 (i8*)*
  call i32 %fixed(i8* %s) ; call-mismatch: has the type `i32 (ptr, ...)`
  %raw = call i8* @malloc(i64 4)
  %p = bitcast i8* %raw to i32*
  store i32 1, i32* %p
  call void @free(i8* %raw)
  %v = load i32, i32* %p ; use-after-free: is read
  ret i32 %v
}

define void @markers() {
  %a = alloca i32
  %raw = bitcast i32* %a to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %raw)
  call void @llvm.lifetime.end.p0i8(i64 4, i8* %raw)
  store i32 0, i32* %a ; use-after-lifetime fix: has ended
  ret void
}

define void @pure(i32* %p) readnone {
  store i32 0, i32* %p ; memory-contradicted fix: is `readnone`
  ret void
}
