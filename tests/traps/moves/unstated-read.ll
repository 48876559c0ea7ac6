; A call may need memory although it is `memory(none)`: the table of a checked load, or the code behind a pointer.
@table = global [1 x ptr] [ptr @one], !type !0
@other = global i32 0

declare i32 @munmap(ptr, i64) nounwind willreturn
declare i32 @constant() #0

define i32 @one() {
  ret i32 1
}

; MOVE @checked A B no -- it loads what the store wrote
; MOVE @checked A C yes -- that is another global
define { ptr, i1 } @checked(ptr %f) {
  store ptr %f, ptr @table ; <B>
  store i32 1, ptr @other ; <C>
  %pair = call { ptr, i1 } @llvm.type.checked.load(ptr @table, i32 0, metadata !"t") ; <A>
  ret { ptr, i1 } %pair
}

define { ptr, i1 } @look_up(ptr %table) {
  %pair = call { ptr, i1 } @llvm.type.checked.load.relative(ptr %table, i32 0, metadata !"t")
  ret { ptr, i1 } %pair
}

; MOVE @checked_in_a_callee A B no -- the callee loads what the store wrote
define { ptr, i1 } @checked_in_a_callee() {
  store i32 8, ptr @table ; <B>
  %pair = call { ptr, i1 } @look_up(ptr @table) ; <A>
  ret { ptr, i1 } %pair
}

; MOVE @unmapped A B no -- the trampoline is gone
define i32 @unmapped(ptr %page) {
  %f = call ptr @llvm.adjust.trampoline(ptr %page)
  %r = call i32 %f() #0 ; <A>
  %done = call i32 @munmap(ptr %page, i64 4096)
  ret i32 %r ; <B>
}

; MOVE @ended A B no -- the trampoline's slot is dead
define i32 @ended() {
  %slot = alloca [32 x i8]
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.init.trampoline(ptr %slot, ptr @one, ptr null)
  %f = call ptr @llvm.adjust.trampoline(ptr %slot)
  %r = call i32 %f() #0 ; <A>
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret i32 %r ; <B>
}

define i32 @apply(ptr %f) {
  %r = call i32 %f() #0
  ret i32 %r
}

; MOVE @patched A B no -- the callee runs the code that the store changes
define i32 @patched(ptr %code) {
  store i8 -61, ptr %code ; <B>
  %r = call i32 @apply(ptr %code) ; <A>
  ret i32 %r
}

@entry = global ptr null

define i32 @dispatch() {
  %f = load ptr, ptr @entry
  %r = call i32 %f() #0
  ret i32 %r
}

define i32 @outer() {
  %r = call i32 @dispatch()
  ret i32 %r
}

; MOVE @dispatched A B no -- @entry may lead to @other
define i32 @dispatched() {
  store i32 195, ptr @other ; <B>
  %r = call i32 @outer() ; <A>
  ret i32 %r
}

define i32 @apply_plainly(ptr %f) {
  %r = call i32 %f()
  ret i32 %r
}

; MOVE @known A B yes -- the pointer leads to a function of this module
define i32 @known(ptr %code) {
  store i8 -61, ptr %code ; <B>
  %r = call i32 @apply_plainly(ptr @one) ; <A>
  ret i32 %r
}

; MOVE @named A B yes -- a function that is linked in stays
define i32 @named(ptr %page) {
  %r = call i32 @constant() #0 ; <A>
  %done = call i32 @munmap(ptr %page, i64 4096)
  ret i32 %r ; <B>
}

; MOVE @unchanged A B yes -- neither a load nor a private slot changes code
define i32 @unchanged(ptr %f) {
  %slot = alloca i32
  %r = call i32 %f() #0 ; <A>
  %v = load i32, ptr @other
  store i32 %v, ptr %slot
  ret i32 %r ; <B>
}

attributes #0 = { memory(none) nounwind willreturn nosync }

!0 = !{i64 0, !"t"}

; MOVE @return_address A B no -- the store replaces it
; MOVE @return_address A C yes -- a private slot is no part of the frame's record
define ptr @return_address() {
  %slot = alloca i32
  %place = call ptr @llvm.addressofreturnaddress.p0()
  %r = call ptr @llvm.returnaddress(i32 0) ; <A>
  store i32 0, ptr %slot
  store ptr null, ptr %place ; <C>
  store ptr %r, ptr %place ; <B>
  ret ptr %r
}

; MOVE @outer_frame A B no -- the store replaces the saved frame pointer
define ptr @outer_frame(ptr %other) {
  %frame = call ptr @llvm.frameaddress.p0(i32 0)
  store ptr %other, ptr %frame ; <B>
  %outer = call ptr @llvm.frameaddress.p0(i32 1) ; <A>
  ret ptr %outer
}

define ptr @walk() {
  %outer = call ptr @llvm.frameaddress.p0(i32 2)
  ret ptr %outer
}

; MOVE @walked A B no -- the callee follows the saved frame pointer
define ptr @walked(ptr %other) {
  %frame = call ptr @llvm.frameaddress.p0(i32 0)
  store ptr %other, ptr %frame ; <B>
  %outer = call ptr @walk() ; <A>
  ret ptr %outer
}
