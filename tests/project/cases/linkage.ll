;;; strong
; A declaration takes its definition's behaviour.
;; a
declare void @g(ptr)
; HOLDS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
define void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

;;; local-is-not-seen
; Another file's internal function is not the one that is declared.
;; a
declare void @g(ptr)
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
define internal void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

;;; local-hides
; A file's own internal function is the one that it calls.
;; a
@sink = internal global ptr null
define internal void @g(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
define void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

;;; locals-are-apart
; Each file has its own @h, and the first file a third.
;; a
define internal void @h(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
declare void @g(ptr)
declare void @k(ptr)
; LACKS @f %p: captures(none)
; HOLDS @f %q: captures(none)
define void @f(ptr %p, ptr %q) {
  call void @g(ptr %p)
  call void @k(ptr %q)
  call void @h(ptr %q)
  ret void
}
;; b
@sink = internal global ptr null
define internal void @h(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}
define void @g(ptr %p) {
  call void @h(ptr %p)
  ret void
}
;; c
define internal void @h(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
define void @k(ptr %p) {
  call void @h(ptr %p)
  ret void
}

;;; weak-alone
; Code outside the project may replace it.
;; a
declare void @g(ptr)
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
define weak void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

;;; weak-in-a-whole-program --whole-program
; Nothing is left to replace it.
;; a
declare void @g(ptr)
; HOLDS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
define weak void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

;;; strong-beats-weak
; Whichever file comes first.
;; a
declare void @g(ptr)
; HOLDS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
@sink = internal global ptr null
define weak void @g(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}
;; c
define void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

;;; strong-beats-own-weak --whole-program
; The file's own body is not the one that is called.
;; a
; LACKS @g %p: captures(none)
define weak void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
@sink = internal global ptr null
define void @g(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}

;;; own-weak-gives-way
; The strong body counts, and proves more.
;; a
@sink = internal global ptr null
define weak void @g(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}
; HOLDS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
define void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

;;; two-weak --whole-program
; The order of linking would decide.
;; a
declare void @g(ptr)
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
; LACKS @g %p: captures(none)
define weak void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
;; c
@sink = internal global ptr null
define weak void @g(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}

;;; odr
; An equivalent body may be less refined, so no attribute rests on it.
;; a
declare void @g(ptr)
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
define linkonce_odr void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
;; c
define linkonce_odr void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

;;; odr-in-a-whole-program --whole-program
; The first copy is taken.
;; a
declare void @g(ptr)
; HOLDS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
define linkonce_odr void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
;; c
define linkonce_odr void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

;;; available-externally
; The true definition counts, and is no duplicate.
;; a
define available_externally void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
@sink = internal global ptr null
define void @g(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}

;;; available-externally-proved
; The true definition is exact.
;; a
define available_externally void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
; HOLDS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
define void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

;;; comdat-of-strong-members
; No duplicate, since the linker keeps one group; but it may keep either.
;; a
declare void @g(ptr)
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
$g = comdat any
; LACKS @g %p: captures(none)
define void @g(ptr %p) comdat {
  %v = load i8, ptr %p
  ret void
}
;; c
$g = comdat any
@sink = internal global ptr null
define void @g(ptr %p) comdat {
  store ptr %p, ptr @sink
  ret void
}

;;; comdat-alone
; With no rival group, a strong member is exact.
;; a
declare void @g(ptr)
; HOLDS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
$g = comdat any
define void @g(ptr %p) comdat {
  %v = load i8, ptr %p
  ret void
}

;;; comdat-nodeduplicate
; Both groups are kept.
;; b
$g = comdat nodeduplicate
define void @g(ptr %p) comdat { ; WARNS duplicate-symbol c.ll
  %v = load i8, ptr %p
  ret void
}
;; c
$g = comdat nodeduplicate
define void @g(ptr %p) comdat { ; WARNS duplicate-symbol b.ll
  %v = load i8, ptr %p
  ret void
}

;;; duplicate
; Each is told of the other, and a caller of both.
;; a
declare void @g(ptr) ; WARNS duplicate-symbol b.ll,c.ll
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
define void @g(ptr %p) { ; WARNS duplicate-symbol c.ll
  %v = load i8, ptr %p
  ret void
}
;; c
define void @g(ptr %p) { ; WARNS duplicate-symbol b.ll
  %v = load i8, ptr %p
  ret void
}

;;; alias
; A call of an alias is one of what it names, though that is local.
;; a
declare void @g(ptr)
; HOLDS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
@g = alias void (ptr), ptr @h
define internal void @h(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

;;; alias-that-captures
; And not of this file's function of that name.
;; a
define internal void @h(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
declare void @g(ptr)
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
@g = alias void (ptr), ptr @h
@sink = internal global ptr null
define internal void @h(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}

;;; weak-alias
; It may be replaced.
;; a
declare void @g(ptr)
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
@g = weak alias void (ptr), ptr @h
define internal void @h(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

;;; alias-is-a-definition
; It clashes with a function.
;; b
@g = alias void (ptr), ptr @h ; WARNS duplicate-symbol c.ll
define internal void @h(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
;; c
define void @g(ptr %p) { ; WARNS duplicate-symbol b.ll
  %v = load i8, ptr %p
  ret void
}

;;; interposition
; The file that defines it lets the dynamic linker replace it.
;; a
declare void @g(ptr)
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
define void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}

;;; declared-attributes-give-way
; As when they are linked, the definition's header counts.
;; a
declare void @g(ptr captures(none))
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
@sink = internal global ptr null
define void @g(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}

;;; own-malloc
; The project defines it, so it is no library function.
;; a
declare ptr @malloc(i64)
declare void @free(ptr)
; LACKS @f %m: can move
define void @f() {
  %m = call ptr @malloc(i64 4)
  call void @free(ptr %m) ; WARNS free-of-global b.ll
  ret void
}
;; b
@arena = global [64 x i8] zeroinitializer
define ptr @malloc(i64 %n) {
  ret ptr @arena
}

;;; broken
; A file with an error gives no fact, and the others still do.
;; a
declare void @g(ptr)
declare void @k(ptr)
; HOLDS @e %p: captures(none)
define void @e(ptr %p) {
  call void @k(ptr %p)
  ret void
}
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
define void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
define void @half(ptr %p) {
  store ptr
;; c
define void @k(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

;;; broken-is-not-whole --whole-program
; The broken file may have held the strong definition.
;; a
declare void @g(ptr)
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
define weak void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
;; c
define void @

;;; another-target
; Its offsets mean nothing here.
;; a
target triple = "x86_64-linux-gnu"
declare void @g(ptr)
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
target triple = "x86_64-linux-gnu"
;; c
target triple = "nvptx64-nvidia-cuda"
define void @g(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

;;; alias-of-an-overridden-function
; The alias keeps the weak body, which captures.
;; a
declare void @g(ptr)
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
@sink = global ptr null
@g = alias void (ptr), ptr @h
define weak void @h(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}
; LACKS @e %p: captures(none)
define void @e(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; c
define void @h(ptr %p) {
  ret void
}

;;; weak-reference-to-weak
; The definition is emitted, so the reference finds it.
;; a
declare extern_weak void @hook()
@flag = extern_weak global i32
; HOLDS @function return: nonnull
define ptr @function() {
  ret ptr @hook
}
; HOLDS @variable return: dereferenceable
define ptr @variable() {
  ret ptr @flag
}
;; b
@flag = weak global i32 0
define weak void @hook() {
  ret void
}

;;; weak-reference-to-linkonce_odr
; A file drops the copy that it does not use.
;; a
declare extern_weak void @hook()
@flag = extern_weak global i32
; LACKS @function return: nonnull
define ptr @function() {
  ret ptr @hook
}
; LACKS @variable return: dereferenceable
define ptr @variable() {
  ret ptr @flag
}
;; b
@flag = linkonce_odr global i32 0
define linkonce_odr void @hook() {
  ret void
}

;;; weak-reference-to-available_externally
; No file emits this one.
;; a
declare extern_weak void @hook()
@flag = extern_weak global i32
; LACKS @function return: nonnull
define ptr @function() {
  ret ptr @hook
}
; LACKS @variable return: dereferenceable
define ptr @variable() {
  ret ptr @flag
}
;; b
@flag = available_externally global i32 0
define available_externally void @hook() {
  ret void
}

;;; comdat-that-may-go
; If the linker keeps the other file's `$c`, the weak one is all that is left.
;; a
declare void @g(ptr)
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
$c = comdat any
@c = weak_odr global i32 0, comdat
define void @g(ptr %p) comdat($c) {
  ret void
}
;; c
$c = comdat any
@c = weak_odr global i32 0, comdat
@sink = internal global ptr null
define weak void @g(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}

;;; comdat-of-its-own-name
; A file without the comdat cannot displace it.
;; a
declare void @g(ptr)
; HOLDS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
$g = comdat any
define void @g(ptr %p) comdat($g) {
  ret void
}
;; c
$c = comdat any
@c = weak_odr global i32 0, comdat
@sink = internal global ptr null
define weak void @g(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}

;;; one-symbol-spelled-twice --whole-program
; On ELF the strong one is `g` too, and wins.
;; a
declare void @g(ptr)
; LACKS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
define weak void @g(ptr %p) {
  ret void
}
;; c
@sink = internal global ptr null
define void @"\01g"(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}

;;; another-symbol-spelled-so --whole-program
; This one takes nothing's place.
;; a
declare void @g(ptr)
; HOLDS @f %p: captures(none)
define void @f(ptr %p) {
  call void @g(ptr %p)
  ret void
}
;; b
define weak void @g(ptr %p) {
  ret void
}
;; c
@sink = internal global ptr null
define void @"\01h"(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}

;;; either-weak-body
; Whichever the linker takes, one of them asks the allocator about the block.
;; a
declare ptr @malloc(i64)
declare void @free(ptr)
define weak void @g(ptr captures(none) nofree %p) {
  ret void
}
define weak void @h(ptr captures(none) nofree %p) {
  ret void
}
; HOLDS @f %m: malloc_usable_size
define void @f() {
  %m = call ptr @malloc(i64 24)
  call void @g(ptr %m)
  call void @free(ptr %m)
  ret void
}
; HOLDS @plain %m: can move
define void @plain() {
  %m = call ptr @malloc(i64 24)
  call void @h(ptr %m)
  call void @free(ptr %m)
  ret void
}
;; b
declare i64 @malloc_usable_size(ptr captures(none)) nofree
define weak void @g(ptr captures(none) nofree %p) {
  %n = call i64 @malloc_usable_size(ptr %p)
  ret void
}
define weak void @h(ptr captures(none) nofree %p) {
  ret void
}

;;; below-a-body-that-may-lose
; It may also win, and then it calls the other file.
;; a
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @g(ptr)
; HOLDS @f %m: malloc_usable_size
define weak void @f() {
  %m = call ptr @malloc(i64 24)
  call void @g(ptr %m)
  call void @free(ptr %m)
  ret void
}
;; b
declare i64 @malloc_usable_size(ptr captures(none)) nofree
define void @g(ptr captures(none) nofree %p) {
  %n = call i64 @malloc_usable_size(ptr %p)
  ret void
}
define weak void @f() {
  ret void
}

;;; below-a-broken-file
; An error in one function hides nothing that the others call.
;; a
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @g(ptr)
; HOLDS @f %m: malloc_usable_size
define void @f() {
  %m = call ptr @malloc(i64 24)
  call void @g(ptr %m)
  call void @free(ptr %m)
  ret void
}
define i32 @broken() {
  ret i32 %missing
}
;; b
declare i64 @malloc_usable_size(ptr captures(none)) nofree
define void @g(ptr captures(none) nofree %p) {
  %n = call i64 @malloc_usable_size(ptr %p)
  ret void
}
;;; inaccessible-to-another-file
; What is inaccessible to b is a's own global, unless code outside the project keeps it.
;; a
@state = internal global i32 0
declare void @stated()
declare void @by_call()
declare void @by_declaration()
declare void @by_pointer(ptr)
declare void @outside()
define weak void @bump() {
  store i32 42, ptr @state
  ret void
}
define weak void @disputed() {
  store i32 42, ptr @state
  ret void
}
; LACKS @by_header function: inaccessiblemem: write
define void @by_header() {
  call void @stated()
  ret void
}
; LACKS @by_their_call function: inaccessiblemem: write
define void @by_their_call() {
  call void @by_call()
  ret void
}
; LACKS @by_their_declaration function: inaccessiblemem: write
define void @by_their_declaration() {
  call void @by_declaration()
  ret void
}
; LACKS @by_their_pointer function: inaccessiblemem: write
define void @by_their_pointer() {
  call void @by_pointer(ptr @bump)
  ret void
}
; LACKS @by_own_pointer function: inaccessiblemem: write
define void @by_own_pointer(i1 %c) {
  %f = select i1 %c, ptr @stated, ptr @outside
  call void %f()
  ret void
}
; HOLDS @kept_outside function: memory(inaccessiblemem: write)
define void @kept_outside() {
  call void @outside()
  ret void
}
;; b
declare void @bump()
declare void @disputed() memory(inaccessiblemem: write)
declare void @unlisted() memory(inaccessiblemem: write)
define void @stated() memory(inaccessiblemem: write) {
  call void @bump()
  ret void
}
define void @by_call() {
  call void @bump() memory(inaccessiblemem: write)
  ret void
}
define void @by_declaration() {
  call void @disputed()
  ret void
}
define void @by_pointer(ptr %f) {
  call void %f() memory(inaccessiblemem: write)
  ret void
}
define void @outside() {
  call void @unlisted()
  ret void
}
;; c
define weak void @disputed() {
  ret void
}
;;; layout-by-linking
; By the default layout, the last field of b's first struct lies at 16, and by a's at 24. The second is the same in both.
;; a
target triple = "x86_64-unknown-linux-gnu"
declare ptr @differs(ptr)
declare ptr @agrees(ptr)
; LACKS @returned %p: captures(none)
define ptr @returned(ptr %p) {
  %s = alloca [4 x ptr]
  %f = getelementptr inbounds i8, ptr %s, i64 24
  store ptr %p, ptr %f
  %r = call ptr @differs(ptr %s)
  ret ptr %r
}
; HOLDS @left %p: captures(none)
define ptr @left(ptr %p) {
  %s = alloca [4 x ptr]
  %f = getelementptr inbounds i8, ptr %s, i64 24
  store ptr %p, ptr %f
  %r = call ptr @agrees(ptr %s)
  ret ptr %r
}
;; b
define ptr @differs(ptr %s) {
  %f = getelementptr inbounds { i32, i64, i32, ptr }, ptr %s, i64 0, i32 3
  %p = load ptr, ptr %f
  ret ptr %p
}
define ptr @agrees(ptr %s) {
  %f = getelementptr inbounds { i64, i32, i32, ptr }, ptr %s, i64 0, i32 3
  %p = load ptr, ptr %f
  ret ptr %p
}
