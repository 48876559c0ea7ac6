; More intrinsics that must come first or last.
declare i32 @llvm.callbr.landingpad.i32(i32)
declare token @llvm.experimental.convergence.entry()
declare void @llvm.experimental.deoptimize.isVoid(...)
declare void @vote() convergent

; MOVE @jumped A B no -- the landing pad must be first in its block
define i32 @jumped(i32 %n) {
entry:
  %r = callbr i32 asm "", "=r,!i"() to label %direct [label %indirect]
direct:
  ret i32 %r
indirect:
  %v = call i32 @llvm.callbr.landingpad.i32(i32 %r) ; <B>
  %m = add i32 %n, 1 ; <A>
  ret i32 %m
}

; MOVE @left A B no -- a `ret` must follow at once
define void @left(i32 %n) {
  %m = add i32 %n, 1 ; <A>
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"() ]
  ret void ; <B>
}

; MOVE @entered A B no -- no convergent call may come before the entry token
define void @entered() convergent {
  %t = call token @llvm.experimental.convergence.entry() ; <B>
  %u = call token @llvm.experimental.convergence.anchor() ; <A>
  call void @vote() [ "convergencectrl"(token %t) ]
  ret void
}

declare token @llvm.experimental.convergence.anchor()

@count = global i32 0

declare tailcc i32 @next(i32) nounwind willreturn memory(none)

; MOVE @shared_return A B no -- the call could no longer reuse the frame
; MOVE @shared_return A C no -- nor if its `ret` had a store before it
define tailcc i32 @shared_return(i32 %n) {
entry:
  store i32 %n, ptr @count ; <A>
  %r = tail call tailcc i32 @next(i32 %n)
  br label %out ; <B>
out:
  ret i32 %r ; <C>
}
