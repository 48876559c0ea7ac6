; CUT extract @b GIVES %s\n\n; CHECK-LABEL: @b(\n; CHECK: call\ndefine | }\n; Only a leaf\ndeclare i32 @c(i32 %x)\n | -@a( | -@c(\n
; CUT body @a GIVES %s\n\ndeclare i32 @a(i32 %x)\n\n; CHECK-LABEL: @b(
; CUT body @d GIVES ; CHECK-LABEL: @a.cold(\n\ndeclare
; RUN: opt -S -passes=instcombine %s | FileCheck %s

; CHECK-LABEL: @a(
; CHECK: ret i32 %x

define i32 @a(i32 %x) {
  %y = add i32 %x, 0
  ret i32 %y
}

; CHECK-LABEL: @b(
; CHECK: call
define i32 @b(i32 %x) {
  %z = call i32 @c(i32 %x)
  ret i32 %z
}
; Only a leaf
; CHECK-LABEL: @c(
define i32 @c(i32 %x) {
; CHECK: ret
  ret i32 %x
}

; CHECK-LABEL: @a.cold(

define void @d() {
  ret void
}
