; A store that follows a call which never returns must not come to run while its slot is promised to be constant.
declare void @stop() memory(none)

define void @seal(ptr %p) {
  %open = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  ret void
}

; MOVE @stores A Z no -- the slot is constant there
; MOVE @stores B Z no -- the same, by a callee's promise
; MOVE @stores C Z yes -- nothing is promised of this slot
define void @stores() {
  %a = alloca i32
  %b = alloca i32
  %c = alloca i32
  %open = call ptr @llvm.invariant.start.p0(i64 4, ptr %a)
  call void @seal(ptr %b)
  call void @stop() ; <Z>
  store i32 1, ptr %a ; <A>
  store i32 1, ptr %b ; <B>
  store i32 1, ptr %c ; <C>
  ret void
}

; MOVE @loaded A Z no -- a load has promised that the slot never changes
; MOVE @loaded B Z yes -- a plain load promises nothing
define void @loaded() {
  %a = alloca i32
  %b = alloca i32
  %x = load i32, ptr %a, !invariant.load !{}
  %y = load i32, ptr %b
  call void @stop() ; <Z>
  store i32 1, ptr %a ; <A>
  store i32 1, ptr %b ; <B>
  ret void
}
