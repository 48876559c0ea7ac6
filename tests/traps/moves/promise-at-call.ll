; What a call says of itself is true only where it runs, though its callee is speculatable.
declare i32 @llvm.ctlz.i32(i32, i1)
declare i32 @llvm.smax.i32(i32, i32)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)

; MOVE @f A T no -- for 0 the result is poison, which is then undefined behaviour
; MOVE @f B T no -- elsewhere the result is the other operand
; MOVE @f C T no -- elsewhere the mask lets the address through
; MOVE @f D T yes -- the callee's own promises hold everywhere
define void @f(i32 %n, ptr %p, i64 %mask, i1 noundef %holds) {
entry:
  br i1 %holds, label %work, label %out ; <T>
work:
  %zeros = call i32 @llvm.ctlz.i32(i32 %n, i1 true) nocreateundeforpoison ; <A>
  %same = call i32 @llvm.smax.i32(i32 returned %n, i32 0) ; <B>
  %none = call ptr @llvm.ptrmask.p0.i64(ptr captures(none) %p, i64 %mask) ; <C>
  %larger = call i32 @llvm.smax.i32(i32 %n, i32 0) ; <D>
  br label %out
out:
  ret void
}
