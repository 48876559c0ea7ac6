; The operands of these intrinsics leave the result open. Each turn of a loop would get its own, where all had one.

; MOVE @turns A Z no -- after unrolling, each copy may be given a token of its own
; MOVE @turns B Z no -- it may read fewer lanes for any reason
; MOVE @turns C Z no -- it may round either way
; MOVE @turns D Z no -- one copy may be folded to the size, and another to "unknown"
; MOVE @turns E Z no -- a thread may be moved to another processor
; MOVE @turns H Z no -- it may group the lanes in any way
; MOVE @turns I Z yes -- a whole reduction has one result
; MOVE @turns F Z yes -- the operands decide
; MOVE @turns G Z yes -- and so they do here
; MOVE @turns C Y yes -- it still runs once
define void @turns(ptr %p, i32 %x, <8 x i32> %y, i1 noundef %again) {
entry:
  %a = call i64 @llvm.alloc.token.id.i64(metadata !0) ; <A>
  %b = call { <4 x i32>, i32 } @llvm.vp.load.ff.v4i32.p0(ptr %p, <4 x i1> splat (i1 true), i32 4) ; <B>
  %c = call i32 @llvm.smul.fix.sat.i32(i32 %x, i32 %x, i32 1) ; <C>
  %d = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 false, i1 false) ; <D>
  %e = call i32 @llvm.nvvm.read.ptx.sreg.smid() ; <E>
  %f = call i32 @llvm.umax.i32(i32 %x, i32 1) ; <F>
  %g = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %x, i32 %x) ; <G>
  %h = call <4 x i32> @llvm.vector.partial.reduce.add.v4i32.v8i32(<4 x i32> zeroinitializer, <8 x i32> %y) ; <H>
  %i = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %y) ; <I>
  br label %loop ; <Y>
loop:
  br i1 %again, label %loop, label %done ; <Z>
done:
  ret void
}

declare i64 @llvm.alloc.token.id.i64(metadata)
declare { <4 x i32>, i32 } @llvm.vp.load.ff.v4i32.p0(ptr, <4 x i1>, i32)
declare i32 @llvm.smul.fix.sat.i32(i32, i32, i32)
declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
declare i32 @llvm.nvvm.read.ptx.sreg.smid()
declare i32 @llvm.umax.i32(i32, i32)
declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32)
declare <4 x i32> @llvm.vector.partial.reduce.add.v4i32.v8i32(<4 x i32>, <8 x i32>)
declare i32 @llvm.vector.reduce.add.v8i32(<8 x i32>)

!0 = !{!"int", i1 false}
