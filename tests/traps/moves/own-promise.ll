; What a call alone promises holds only where it ran. A `speculatable` callee may break that promise anywhere else.
declare i32 @pure(i32) speculatable memory(none) nounwind willreturn nosync
declare i32 @peek(ptr) speculatable memory(argmem: read) nounwind willreturn nosync

; MOVE @guarded A Z no -- it returns, which is undefined
; MOVE @guarded B Z no -- so does an intrinsic
; MOVE @guarded C Z no -- it may read through the pointer
; MOVE @guarded D Z no -- the same
; MOVE @guarded E Z yes -- the callee promises as much
define void @guarded(i1 noundef %never, i32 %x, ptr %p) {
entry:
  br i1 %never, label %work, label %out ; <Z>
work:
  %e = call i32 @pure(i32 %x) memory(none) nounwind ; <E>
  %c = call i32 @peek(ptr %p) memory(none) ; <C>
  %d = call i32 @peek(ptr readnone %p) ; <D>
  br i1 %never, label %one, label %other
one:
  %a = call i32 @pure(i32 %x) noreturn ; <A>
  br label %out
other:
  %b = call i32 @llvm.ctpop.i32(i32 %x) noreturn ; <B>
  br label %out
out:
  ret void
}

declare i32 @llvm.ctpop.i32(i32)
