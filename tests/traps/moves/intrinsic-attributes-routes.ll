; The declarations claim too much, and LLVM ignores them.
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1) nounwind willreturn memory(none)
declare i64 @llvm.readcyclecounter() speculatable nounwind willreturn memory(none)
declare void @llvm.trap() speculatable nounwind willreturn memory(none)
declare i32 @llvm.nvvm.shfl.sync.down.i32(i32, i32, i32, i32) speculatable nounwind willreturn memory(none)

; MOVE @f B A no -- it writes
; MOVE @f D C no -- the readings would change places
; MOVE @f F E no -- it traps
; MOVE @f G E no -- it is convergent
define i32 @f(ptr %p, i1 noundef %c) {
entry:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false) ; <A>
  %v = load i32, ptr %p ; <B>
  %start = call i64 @llvm.readcyclecounter() ; <C>
  %stop = call i64 @llvm.readcyclecounter() ; <D>
  br i1 %c, label %bad, label %good ; <E>
bad:
  call void @llvm.trap() ; <F>
  unreachable
good:
  %w = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 1, i32 1, i32 31) ; <G>
  ret i32 %w
}
