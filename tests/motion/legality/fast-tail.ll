; Under `-tailcallopt`, a `fastcc` call in tail position is sure to reuse the frame.
declare fastcc i32 @next(i32)

; S before R: after-tail-call
define fastcc i32 @in_tail_position(i32 %n) {
  %slot = alloca i32
  store i32 %n, ptr %slot ; <S>
  %r = tail call fastcc i32 @next(i32 %n)
  ret i32 %r ; <R>
}

; V before U: yes
define fastcc i32 @result_used(i32 %n) {
  %v = add i32 %n, 1 ; <V>
  %r = tail call fastcc i32 @next(i32 %n)
  %u = add i32 %r, %v ; <U>
  ret i32 %u
}

; V before R: yes
define fastcc i32 @other_result(i32 %n) {
  %v = add i32 %n, 1 ; <V>
  %r = tail call fastcc i32 @next(i32 %n)
  ret i32 %v ; <R>
}
