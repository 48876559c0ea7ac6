; An intrinsic's own rule covers only a plain call of it. A bundle or an attribute adds to what it does, and takes nothing.
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; MOVE @saved A B no -- the restore would release it
; MOVE @saved C D no -- the same
define i32 @saved(i64 %n) {
  %p = alloca i8, i64 %n ; <A>
  %s = call ptr @llvm.stacksave.p0() ["x"()]
  store i32 42, ptr %p ; <B>
  call void @llvm.stackrestore.p0(ptr %s) ["deopt"()] ; <D>
  %q = alloca i8, i64 %n ; <C>
  store i32 7, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; MOVE @filled A B no -- the bytes past the length become undef, and DSE drops the store
; MOVE @filled C D yes -- these attributes write nothing
define i32 @filled(ptr %p) {
  %high = getelementptr i8, ptr %p, i64 4
  store i32 42, ptr %high
  %v = load i32, ptr %high ; <A>
  call void @llvm.memset.p0.i64(ptr initializes((0, 8)) %p, i8 0, i64 4, i1 false)
  store i32 %v, ptr %high ; <B>
  %w = load i32, ptr %high ; <C>
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 4 dereferenceable(8) %p, i8 0, i64 4, i1 false) nounwind
  ret i32 %w ; <D>
}

; MOVE @source A B no -- the source is dead afterwards
define i32 @source(ptr noalias %to, ptr noalias %from) {
  %v = load i32, ptr %from ; <A>
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr dead_on_return %from, i64 4, i1 false)
  ret i32 %v ; <B>
}

; MOVE @together A C no -- other threads may run it together there
; MOVE @together B C yes -- it is not convergent
define void @together(ptr noalias %p, ptr noalias %q, i1 noundef %c) convergent {
entry:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false) convergent ; <A>
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 4, i1 false) ; <B>
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  ret void ; <C>
}
