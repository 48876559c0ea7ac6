; A callee that touches nothing may still promise that an object is there, and LLVM may then speculate a load.
declare noalias ptr @malloc(i64)
declare void @free(ptr)

define void @needs(ptr dereferenceable(4) %p) {
  ret void
}

define void @stores_back(ptr writable dead_on_return dereferenceable(4) %p) {
  ret void
}

define void @ignores(ptr %p) {
  ret void
}

define void @wrapper(ptr %p) {
  call void @needs(ptr %p)
  ret void
}

define void @spoiler(ptr %p) {
  call void @stores_back(ptr %p)
  ret void
}

define void @own_slot(ptr %p) {
  %a = alloca i32
  call void @needs(ptr %a)
  call void @ignores(ptr %p)
  ret void
}

define void @loads(ptr %cell) {
  %p = load ptr, ptr %cell, !dereferenceable !{i64 4}
  ret void
}

define void @apply(ptr %f, ptr %p) {
  call void %f(ptr %p)
  ret void
}

; MOVE @freed A Z no -- the promise would be made of a freed object
; MOVE @freed B Z no -- the same, in the header of a function that is called through a pointer
; MOVE @freed C Z no -- the same, where the callee calls through the pointer
; MOVE @freed D Z no -- the same, of a pointer that the callee loads
; MOVE @freed E Z yes -- this promise is of the callee's own slot
; MOVE @freed F Z yes -- this target promises nothing
define void @freed(i1 %c) {
  %cell = alloca ptr
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr %cell
  %f = select i1 %c, ptr @needs, ptr @ignores
  call void @wrapper(ptr %p) ; <A>
  call void %f(ptr %p) ; <B>
  call void @apply(ptr @needs, ptr %p) ; <C>
  call void @loads(ptr %cell) ; <D>
  call void @own_slot(ptr %p) ; <E>
  call void @apply(ptr @ignores, ptr %p) ; <F>
  call void @free(ptr %p)
  ret void ; <Z>
}

; MOVE @ended A B yes -- the callee cannot get at that slot
; MOVE @ended A C no -- the promise would be made of a dead slot
define void @ended() {
  %a = alloca i32
  %b = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @wrapper(ptr %a) ; <A>
  call void @llvm.lifetime.end.p0(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %a) ; <B>
  ret void ; <C>
}

; MOVE @spoiled A B yes -- a promise that it is there changes nothing
; MOVE @spoiled A C no -- what `writable` stores back is dead on return
define i32 @spoiled(ptr %p) {
  %v = load i32, ptr %p ; <A>
  call void @wrapper(ptr %p)
  call void @spoiler(ptr %p) ; <B>
  ret i32 %v ; <C>
}

define linkonce_odr void @inline_wrapper(ptr %p) memory(none) nounwind willreturn nosync {
  call void @needs(ptr %p)
  ret void
}

define linkonce_odr void @inline_idle(ptr %p) memory(none) nounwind willreturn nosync {
  call void @ignores(ptr %p)
  ret void
}

; MOVE @replaceable A Z no -- the linker may keep this body, and its promise
; MOVE @replaceable B Z yes -- this body promises nothing
define void @replaceable() {
  %p = call ptr @malloc(i64 4)
  call void @inline_wrapper(ptr %p) ; <A>
  call void @inline_idle(ptr %p) ; <B>
  call void @free(ptr %p)
  ret void ; <Z>
}

define internal void @consume(ptr dead_on_return %p) {
  ret void
}

define internal void @hand_over(ptr %p) {
  call void @consume(ptr %p)
  ret void
}

; MOVE @consumed A B no -- a load after the inner call gives poison
; MOVE @consumed C D no -- so does one after a call through a pointer
define i32 @consumed(ptr %p, ptr %q, i1 %c) {
  %v = load i32, ptr %p ; <A>
  call void @hand_over(ptr %p)
  store i32 %v, ptr %q ; <B>
  %f = select i1 %c, ptr @consume, ptr @consume
  %w = load i32, ptr %q ; <C>
  call void %f(ptr %q)
  ret i32 %w ; <D>
}
