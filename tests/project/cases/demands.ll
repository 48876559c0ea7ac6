;;; poison-by-declaration
; Compiled alone, a result that misses what the declaration says is poison.
;; a
declare range(i32 0, 4) i32 @seven()
declare i32 @eight()
declare nonnull ptr @none()
declare nonnull ptr @some()
declare nonnull ptr @alias()
; LACKS @narrow return: noundef
define i32 @narrow() {
  %r = call i32 @seven()
  ret i32 %r
}
; HOLDS @plain return: noundef
define i32 @plain() {
  %r = call i32 @eight()
  ret i32 %r
}
; LACKS @missed return: noundef
define ptr @missed() {
  %r = call ptr @none()
  ret ptr %r
}
; HOLDS @met return: noundef
define ptr @met() {
  %r = call ptr @some()
  ret ptr %r
}
; LACKS @aliased return: noundef
define ptr @aliased() {
  %r = call ptr @alias()
  ret ptr %r
}
;; b
@x = global i8 0
@alias = alias ptr (), ptr @none
define i32 @seven() {
  ret i32 7
}
define i32 @eight() {
  ret i32 8
}
define noundef ptr @none() {
  ret ptr null
}
define ptr @some() {
  ret ptr @x
}

;;; asked-of-an-argument
; The calls in this file must still meet it.
;; a
declare noalias ptr @pool(i64) allockind("alloc,uninitialized") allocsize(0)
declare void @aligned(ptr noundef align 256)
declare void @filled(ptr writable dereferenceable(4))
declare void @plain(ptr)
; LACKS @f %wide: can move
; HOLDS @f %any: can move
; LACKS @f %p: readnone
; HOLDS @f %q: readnone
define void @f(ptr %p, ptr %q) {
  %wide = call ptr @pool(i64 8)
  call void @aligned(ptr %wide)
  %any = call ptr @pool(i64 8)
  call void @plain(ptr %any)
  call void @filled(ptr %p)
  call void @plain(ptr %q)
  ret void
}
;; b
define void @aligned(ptr %p) {
  ret void
}
define void @filled(ptr %p) {
  ret void
}
define void @plain(ptr %p) {
  ret void
}
