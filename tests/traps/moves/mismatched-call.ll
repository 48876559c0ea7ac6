; A call that passes a value otherwise than its callee takes it may be undefined, so it must not come to run.
declare signext i8 @pure(i8 zeroext) speculatable memory(none) nounwind willreturn nosync

; MOVE @guarded A Z no -- the argument is in a register that the callee does not read
; MOVE @guarded B Z no -- the result is extended the other way
; MOVE @guarded C Z yes -- the two agree
define void @guarded(i1 noundef %never, i8 %x) {
entry:
  br i1 %never, label %work, label %out ; <Z>
work:
  %a = call signext i8 @pure(i8 inreg zeroext %x) ; <A>
  %b = call zeroext i8 @pure(i8 zeroext %x) ; <B>
  %c = call signext i8 @pure(i8 zeroext %x) ; <C>
  br label %out
out:
  ret void
}
