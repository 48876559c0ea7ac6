; Each call is `speculatable`, and still may not run on a new path.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @forbidden(i32) speculatable nounwind willreturn nosync memory(none) "dontcall-error"
declare <2 x i32> @llvm.vp.add.v2i32(<2 x i32>, <2 x i32>, <2 x i1>, i32)
declare <2 x i32> @llvm.experimental.vp.reverse.v2i32(<2 x i32>, <2 x i1>, i32)
declare i32 @llvm.smul.fix.i32(i32, i32, i32)
declare i32 @llvm.umul.fix.i32(i32, i32, i32)

; MOVE @f A T no -- the length may be over the number of lanes
; MOVE @f B T no -- the same
; MOVE @f C T no -- the product may not fit
; MOVE @f D T no -- the same
define void @f(<2 x i32> %a, <2 x i1> %mask, i32 %n, i1 noundef %fits) {
entry:
  br i1 %fits, label %work, label %out ; <T>
work:
  %sum = call <2 x i32> @llvm.vp.add.v2i32(<2 x i32> %a, <2 x i32> %a, <2 x i1> %mask, i32 %n) ; <A>
  %back = call <2 x i32> @llvm.experimental.vp.reverse.v2i32(<2 x i32> %a, <2 x i1> %mask, i32 %n) ; <B>
  %signed = call i32 @llvm.smul.fix.i32(i32 %n, i32 %n, i32 1) ; <C>
  %unsigned = call i32 @llvm.umul.fix.i32(i32 %n, i32 %n, i32 1) ; <D>
  br label %out
out:
  ret void
}

; MOVE @checked A B no -- the build would fail once the call is out of dead code
define i32 @checked() {
entry:
  br i1 false, label %never, label %out ; <B>
never:
  %v = call i32 @forbidden(i32 0) ; <A>
  ret i32 %v
out:
  ret i32 0
}
