;;; type
; The result differs.
;; a
declare i32 @g(ptr) ; WARNS declaration-mismatch b.ll
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call i32 @g(ptr %p)
  ret void
}
;; b
define void @g(ptr %p) { ; WARNS declaration-mismatch a.ll
  %v = load i8, ptr %p
  ret void
}

;;; variadic
; As an old C declaration does.
;; a
declare void @g(ptr, ...) ; WARNS declaration-mismatch b.ll
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void (ptr, ...) @g(ptr %p)
  ret void
}
;; b
define void @g(ptr %p) { ; WARNS declaration-mismatch a.ll
  %v = load i8, ptr %p
  ret void
}

;;; convention
; The registers differ.
;; a
declare fastcc void @g(ptr) ; WARNS declaration-mismatch b.ll
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call fastcc void @g(ptr %p)
  ret void
}
;; b
define void @g(ptr %p) { ; WARNS declaration-mismatch a.ll
  %v = load i8, ptr %p
  ret void
}

;;; abi-attribute
; So they do here.
;; a
declare void @g(ptr inreg) ; WARNS declaration-mismatch b.ll
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr inreg %p)
  ret void
}
;; b
define void @g(ptr %p) { ; WARNS declaration-mismatch a.ll
  %v = load i8, ptr %p
  ret void
}

;;; variable
; A function is declared, and a variable defined.
;; a
declare void @g(ptr) ; WARNS declaration-mismatch b.ll
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
@g = global i32 0 ; WARNS declaration-mismatch a.ll

;;; size-of-a-copy
; The same name stands for another type in each file.
;; a
%S = type { i32 }
declare void @g(ptr byval(%S)) ; WARNS declaration-mismatch b.ll
;; b
%S = type { i64 }
define void @g(ptr byval(%S) %p) { ; WARNS declaration-mismatch a.ll
  ret void
}

;;; names-of-types
; Two names for one type agree, and so do attributes that are no part of the ABI.
;; a
%A = type { i32 }
declare %A @g(ptr nonnull)
; HOLDS @f %p: captures(none)
define void @f(ptr %p) {
  call %A @g(ptr %p)
  ret void
}
;; b
%B = type { i32 }
define %B @g(ptr noundef %p) {
  ret %B zeroinitializer
}

;;; array-of-unknown-length
; The definition's size and alignment count.
;; a
@t = external global [0 x i32]
; HOLDS @f return: align 16
; HOLDS @f return: dereferenceable(40)
define ptr @f() {
  ret ptr @t
}
;; b
@t = global [10 x i32] zeroinitializer, align 16

;;; returns-twice
; The caller is compiled by its declaration, so the slot may hold what is stored later.
;; a
@buffer = global [32 x i8] zeroinitializer, align 16
declare void @save() returns_twice
declare void @step()
; LACKS @twice return: align
define ptr @twice(ptr %p) {
  %slot = alloca ptr
  store ptr @buffer, ptr %slot
  call void @save()
  %v = load ptr, ptr %slot
  store ptr %p, ptr %slot
  call void @step()
  ret ptr %v
}
; HOLDS @once return: align 16
define ptr @once(ptr %p) {
  %slot = alloca ptr
  store ptr @buffer, ptr %slot
  call void @step()
  %v = load ptr, ptr %slot
  store ptr %p, ptr %slot
  ret ptr %v
}
;; b
define void @save() naked {
  call void asm sideeffect "jmp _setjmp", ""()
  unreachable
}

;;; prefix
; The bytes before a function take its alignment.
;; a
target datalayout = "Fn8"
declare void @plain()
declare void @prefixed()
; HOLDS @f return: align 16
define ptr @f() {
  ret ptr @plain
}
; LACKS @g return: align 16
define ptr @g() {
  ret ptr @prefixed
}
;; b
target datalayout = "Fn8"
define void @plain() align 16 {
  ret void
}
define void @prefixed() align 16 prefix i32 7 {
  ret void
}
