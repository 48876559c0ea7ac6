;;; use-after-free
; The free is two files away, behind a local function.
;; a
declare ptr @malloc(i64)
declare void @drop(ptr)
define i8 @f() {
  %m = call ptr @malloc(i64 4)
  store i8 0, ptr %m
  call void @drop(ptr %m)
  %v = load i8, ptr %m ; WARNS use-after-free b.ll,c.ll
  ret i8 %v
}
;; b
declare void @release(ptr)
define internal void @f(ptr %p) {
  call void @release(ptr %p)
  ret void
}
define void @drop(ptr %p) {
  call void @f(ptr %p)
  ret void
}
;; c
declare void @free(ptr)
define void @release(ptr %p) {
  call void @free(ptr %p)
  ret void
}

;;; two-globals-of-one-name
; The callee writes its own @g, so only the shared @s is both the argument and what it writes.
;; a
@g = internal global i32 0
@s = external global i32
declare void @own(ptr noalias)
declare void @shared(ptr noalias)
define void @f() {
  call void @own(ptr @g)
  call void @shared(ptr @s) ; WARNS noalias-contradicted b.ll
  ret void
}
;; b
@g = internal global i32 0
@s = global i32 0
define void @own(ptr noalias %p) {
  store i32 1, ptr %p
  store i32 2, ptr @g
  ret void
}
define void @shared(ptr noalias %p) {
  store i32 1, ptr %p
  store i32 2, ptr @s
  ret void
}

;;; constant-elsewhere
; Only its definition says that it is constant.
;; a
@c = external global i32
define void @f() {
  store i32 1, ptr @c ; WARNS write-to-constant b.ll
  ret void
}
;; b
@c = constant i32 0

;;; promise-broken-in-a-third-file
; No fact rests on it, though the first file sees neither the promise's body nor the store.
;; a
declare void @e(ptr)
; LACKS @f %p: read
define void @f(ptr %p) {
  call void @e(ptr %p)
  ret void
}
;; b
declare void @g(ptr)
define void @e(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; c
declare void @h(ptr)
define void @g(ptr readonly %p) {
  call void @h(ptr %p) ; WARNS readonly-contradicted d.ll
  ret void
}
;; d
define void @h(ptr %p) {
  store i8 0, ptr %p
  ret void
}

;;; callee-that-only-a-table-names
;; a
@handler = external constant ptr
define void @f(ptr %p) {
  %c = load ptr, ptr @handler
  call void %c(ptr %p) ; WARNS abi-mismatch b.ll
  ret void
}
;; b
@handler = constant ptr @copies
define void @copies(ptr byval(i32) %p) {
  ret void
}

;;; table-of-another-file
; Its entries are not this file's functions of the same names, and this file need not have them at all.
;; a
@first = external constant ptr
@second = external constant ptr
@third = external constant ptr
define internal void @twin(ptr byval(i32) %p) {
  ret void
}
define void @f(ptr %p) {
  %a = load ptr, ptr @first
  call void %a(ptr %p)
  %b = load ptr, ptr @second
  call void %b(ptr %p)
  %c = load ptr, ptr @third
  call void %c(ptr %p) ; WARNS abi-mismatch b.ll
  ret void
}
;; b
@first = constant ptr @twin
@second = constant ptr @unseen
@third = constant ptr @copies
define internal void @twin(ptr %p) {
  ret void
}
define internal void @unseen(ptr %p) {
  ret void
}
define void @copies(ptr byval(i32) %p) {
  ret void
}
