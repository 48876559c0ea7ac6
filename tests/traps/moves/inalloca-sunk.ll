; An allocation may not come to lie on top of an argument block in other ways either.
target triple = "i686-pc-windows-msvc"

declare void @first(ptr inalloca(i32)) nounwind willreturn memory(none)
declare void @second(ptr preallocated(i32)) nounwind willreturn memory(none)
declare token @llvm.call.preallocated.setup(i32)
declare ptr @llvm.call.preallocated.arg(token, i32)

; MOVE @sunk A B no -- the buffer would lie on top of the block
; MOVE @sunk B C no -- the same, as the call would follow the second buffer
define void @sunk(i32 %n) {
  %scratch = alloca i32, i32 %n ; <A>
  %args = alloca inalloca i32
  call void @first(ptr inalloca(i32) %args) ; <B>
  %later = alloca i32, i32 %n
  ret void ; <C>
}

; MOVE @set_up A B no -- the call releases all that was allocated since the setup
define ptr @set_up(i32 %n) {
  %t = call token @llvm.call.preallocated.setup(i32 1)
  %arg = call ptr @llvm.call.preallocated.arg(token %t, i32 0) preallocated(i32)
  call void @second(ptr preallocated(i32) %arg) [ "preallocated"(token %t) ] ; <B>
  %scratch = alloca i32, i32 %n ; <A>
  ret ptr %scratch
}
