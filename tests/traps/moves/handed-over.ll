; An object that is private while the function runs may be another thread's before the call, or after the return.
@flag = global i32 0

declare noalias ptr @malloc(i64)
declare void @tick() nosync nounwind willreturn

define void @barrier() {
  fence acq_rel
  ret void
}

; MOVE @released A B no -- a thread that acquires the flag, and reads after the return, would race with the store
define void @released(ptr noalias %p) {
  store i32 42, ptr %p ; <A>
  store atomic i32 1, ptr @flag release, align 4
  ret void ; <B>
}

; MOVE @acquired A B no -- the caller may have seen a flag with a monotonic load
define i32 @acquired(ptr noalias readonly %p) {
  fence acquire ; <B>
  %v = load i32, ptr %p ; <A>
  ret i32 %v
}

; MOVE @returned A B no -- the caller may publish the result with a monotonic store
define ptr @returned() {
  %p = call ptr @malloc(i64 4)
  store i32 42, ptr %p ; <A>
  fence release
  ret ptr %p ; <B>
}

; MOVE @in_a_callee A B no -- the same fences, in a callee
; MOVE @in_a_callee D C no
define i32 @in_a_callee(ptr noalias %p, ptr noalias readonly %q) {
  store i32 42, ptr %p ; <A>
  call void @barrier() ; <C>
  %v = load i32, ptr %q ; <D>
  ret i32 %v ; <B>
}

; MOVE @stored_later A B no -- the caller gets the object through its own memory
define void @stored_later(ptr %out) {
  %p = call ptr @malloc(i64 4)
  store i32 42, ptr %p ; <A>
  call void @barrier()
  store ptr %p, ptr %out ; <B>
  ret void
}

; MOVE @copied A B yes -- the copy ends with the call
define void @copied(ptr byval(i32) %p) {
  store i32 42, ptr %p ; <A>
  fence release
  call void @barrier()
  ret void ; <B>
}

; MOVE @entering A B yes -- an access may sink below an acquire, and below a call that cannot synchronise
define void @entering(ptr noalias %p) {
  store i32 42, ptr %p ; <A>
  fence acquire
  call void @tick()
  ret void ; <B>
}
