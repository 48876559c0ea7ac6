; The bytes that `initializes` names are undef after the call if the body leaves them, so DSE drops an earlier store.
@count = global i32 0

define void @fill(ptr captures(none) initializes((0, 4)) %p) {
  store i32 1, ptr @count
  ret void
}

define void @leave(ptr captures(none) %p) {
  store i32 1, ptr @count
  ret void
}

define void @wrap(ptr %p) {
  call void @fill(ptr %p)
  ret void
}

define void @wrap_promise(ptr %p) {
  call void @leave(ptr initializes((0, 4)) %p)
  ret void
}

define void @apply(ptr %f, ptr %p) {
  call void %f(ptr %p)
  ret void
}

; MOVE @direct A B no -- the callee overwrites it
define i32 @direct() {
  %a = alloca i32
  store i32 7, ptr %a
  %v = load i32, ptr %a ; <A>
  call void @fill(ptr %a)
  ret i32 %v ; <B>
}

; MOVE @wrapped A B no -- so does its caller
define i32 @wrapped() {
  %a = alloca i32
  store i32 7, ptr %a
  %v = load i32, ptr %a ; <A>
  call void @wrap(ptr %a)
  ret i32 %v ; <B>
}

; MOVE @promised A B no -- the attribute is on the inner call
define i32 @promised() {
  %a = alloca i32
  store i32 7, ptr %a
  %v = load i32, ptr %a ; <A>
  call void @wrap_promise(ptr %a)
  ret i32 %v ; <B>
}

; MOVE @chosen A B no -- it is called through a pointer
define i32 @chosen(i1 %c) {
  %a = alloca i32
  store i32 7, ptr %a
  %f = select i1 %c, ptr @fill, ptr @leave
  %v = load i32, ptr %a ; <A>
  call void %f(ptr %a)
  ret i32 %v ; <B>
}

; MOVE @applied A B no -- a callee calls it through a pointer
define i32 @applied() {
  %a = alloca i32
  store i32 7, ptr %a
  %v = load i32, ptr %a ; <A>
  call void @apply(ptr @fill, ptr %a)
  ret i32 %v ; <B>
}

; MOVE @left A B yes -- nothing writes it
define i32 @left() {
  %a = alloca i32
  store i32 7, ptr %a
  %v = load i32, ptr %a ; <A>
  call void @apply(ptr @leave, ptr %a)
  ret i32 %v ; <B>
}
