;;; cycle
; Optimism goes round three files, and termination does not.
;; a
; HOLDS @f %p: captures(none)
; HOLDS @f function: nofree nosync nounwind
; LACKS @f function: willreturn
; LACKS @f function: norecurse
declare void @g(ptr)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
declare void @h(ptr)
define void @g(ptr %p) {
  call void @h(ptr %p)
  ret void
}
;; c
declare void @f(ptr)
define void @h(ptr %p) {
  call void @f(ptr %p)
  ret void
}

;;; cycle-that-captures
; One store spoils it for all.
;; a
; LACKS @f %p: captures(none)
declare void @g(ptr)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
declare void @h(ptr)
define void @g(ptr %p) {
  call void @h(ptr %p)
  ret void
}
;; c
@sink = global ptr null
declare void @f(ptr)
define void @h(ptr %p) {
  store ptr %p, ptr @sink
  call void @f(ptr %p)
  ret void
}

;;; there-and-back
; Two files call each other, and no function recurses.
;; a
; HOLDS @f %p: captures(none)
; HOLDS @f function: willreturn norecurse
declare void @g(ptr)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
define void @h(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
;; b
declare void @h(ptr)
define void @g(ptr %p) {
  call void @h(ptr %p)
  ret void
}

;;; table
; A call through another file's constant reaches its local function.
;; a
@table = external constant [1 x ptr]
@sink = internal global ptr null
define internal void @h(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}
; HOLDS @f %p: captures(none)
define void @f(ptr %p) {
  %h = load ptr, ptr @table
  call void %h(ptr %p)
  ret void
}
;; b
@table = constant [1 x ptr] [ptr @h]
define internal void @h(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

;;; table-of-a-third-file
; The table's @h is the linker's, and not this file's.
;; a
@table = external constant [1 x ptr]
define internal void @h(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  %h = load ptr, ptr @table
  call void %h(ptr %p)
  ret void
}
;; b
declare void @h(ptr)
@table = constant [1 x ptr] [ptr @h]
;; c
@sink = internal global ptr null
define void @h(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}

;;; own-function-comes-back
; Another file hands back the address of one in this file.
;; a
declare ptr @get()
; HOLDS @f %p: captures(none)
define void @f(ptr %p) {
  %h = call ptr @get()
  call void %h(ptr %p)
  ret void
}
define void @h(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
;; b
declare void @h(ptr)
define ptr @get() {
  ret ptr @h
}

;;; callback
; The callee calls what it is given.
;; a
declare void @apply(ptr, ptr)
define internal void @h(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
; HOLDS @f %p: captures(none)
define void @f(ptr %p) {
  call void @apply(ptr @h, ptr %p)
  ret void
}
;; b
define void @apply(ptr %h, ptr %p) {
  call void %h(ptr %p)
  ret void
}

;;; local-constant-argument
; Every call of the helper passes false, and that is known to its file alone.
;; a
declare void @g(ptr)
; HOLDS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
@sink = global ptr null
define internal void @h(ptr %p, i1 %keeps) {
  br i1 %keeps, label %yes, label %no
yes:
  store ptr %p, ptr @sink
  ret void
no:
  ret void
}
define void @g(ptr %p) {
  call void @h(ptr %p, i1 false)
  ret void
}

;;; result-through-a-helper-8
; What the helper returns depends on its other caller, and so on a third file.
;; a
declare ptr @g()
; HOLDS @f return: align 8
define ptr @f() {
  %r = call ptr @g()
  ret ptr %r
}
;; b
@x = global i64 0, align 8
declare ptr @k()
define internal ptr @same(ptr %p) {
  ret ptr %p
}
define ptr @g() {
  %r = call ptr @same(ptr @x)
  ret ptr %r
}
define void @other() {
  %y = call ptr @k()
  %r = call ptr @same(ptr %y)
  ret void
}
;; c
@y = global i64 0, align 8
define ptr @k() {
  ret ptr @y
}

;;; result-through-a-helper-4
; Its nearest no.
;; a
declare ptr @g()
; LACKS @f return: align 8
define ptr @f() {
  %r = call ptr @g()
  ret ptr %r
}
;; b
@x = global i64 0, align 8
declare ptr @k()
define internal ptr @same(ptr %p) {
  ret ptr %p
}
define ptr @g() {
  %r = call ptr @same(ptr @x)
  ret ptr %r
}
define void @other() {
  %y = call ptr @k()
  %r = call ptr @same(ptr %y)
  ret void
}
;; c
@y = global i64 0, align 4
define ptr @k() {
  ret ptr @y
}

;;; fresh-object
; A wrapper of malloc, and one of free, in another file.
;; a
declare ptr @make()
declare void @drop(ptr)
; HOLDS @f %m: is local
; HOLDS @e return: noalias
define void @f() {
  %m = call ptr @make()
  call void @drop(ptr %m)
  ret void
}
define ptr @e() {
  %m = call ptr @make()
  ret ptr %m
}
;; b
declare ptr @malloc(i64)
declare void @free(ptr)
define ptr @make() {
  %m = call ptr @malloc(i64 8)
  ret ptr %m
}
define void @drop(ptr %p) {
  call void @free(ptr %p)
  ret void
}

;;; recursion-through-a-pointer
; A third file takes the address of @f, and @g calls some function of its type.
;; a
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @g()
; HOLDS @f %m: may be recursive
define void @f() {
  %m = call ptr @malloc(i64 4)
  call void @g()
  call void @free(ptr %m)
  ret void
}
;; b
@hook = global ptr null
define void @g() {
  %h = load ptr, ptr @hook
  call void %h()
  ret void
}
;; c
declare void @f()
@taken = global ptr @f

;;; large-table
; A worker takes its own file's large table from the index. PADDING stands for ten thousand spaces.
;; a
declare void @g(ptr)
; HOLDS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
@table = internal constant [1 x ptr] [PADDING ptr @h]
define internal void @h(ptr %p) {
  ret void
}
define void @g(ptr %p) {
  %h = load ptr, ptr @table
  call void %h(ptr %p)
  ret void
}
