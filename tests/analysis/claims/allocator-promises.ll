; What an allocator or the C library gives beyond its plain arguments, and what a program may ask of that.
; Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-i64:64-n8:16:32:64-S128"

@sink = global ptr null

declare ptr @malloc(i64)
declare void @free(ptr)
declare noalias ptr @valloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
declare noalias ptr @pool(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool"
declare i64 @malloc_usable_size(ptr) nounwind willreturn
declare void @look(ptr) nounwind willreturn
declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
declare double @fmax(double, double)

; HEAP @pages %plain yes -- a slot has all the alignment that `malloc` gives
; HEAP @pages %paged no -- it starts a page, which the callee can see
define void @pages() {
  %plain = call ptr @malloc(i64 64)
  call void @look(ptr %plain)
  call void @free(ptr %plain)
  %paged = call ptr @valloc(i64 64)
  call void @look(ptr %paged)
  call void @free(ptr %paged)
  ret void
}

define i64 @room() {
  %p = load ptr, ptr @sink
  %n = call i64 @malloc_usable_size(ptr %p)
  ret i64 %n
}

; HEAP @usable %private yes -- nothing out of view gets it
; HEAP @usable %asked no -- the allocator would look for its header on the stack
; HEAP @usable %copied no -- so it would through a copy
define void @usable() {
  %private = call ptr @malloc(i64 24)
  call void @free(ptr %private)
  %asked = call ptr @malloc(i64 24)
  %n = call i64 @malloc_usable_size(ptr %asked)
  call void @free(ptr %asked)
  %copied = call ptr @malloc(i64 24)
  store ptr %copied, ptr @sink
  %m = call i64 @room()
  call void @free(ptr %copied)
  ret void
}

define i64 @measure(ptr %p) {
  %n = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 true)
  ret i64 %n
}

; HEAP @measured %exact yes -- the slot has its size
; HEAP @measured %bounded no -- once inlined, the callee would answer 63
define void @measured(i64 %n) {
  %exact = call ptr @malloc(i64 63)
  %a = call i64 @measure(ptr %exact)
  %size = and i64 %n, 63
  %bounded = call ptr @malloc(i64 %size)
  %b = call i64 @measure(ptr %bounded)
  ret void
}

; HEAP @rounded %small yes -- its 64 bytes fit
; HEAP @rounded %large no -- it has 256 bytes, whatever was asked for
define void @rounded() {
  %small = call dereferenceable(64) ptr @pool(i64 8)
  %large = call dereferenceable_or_null(256) ptr @pool(i64 8)
  ret void
}

define void @touch(ptr %p) {
  store i8 0, ptr %p
  ret void
}

define void @touch_aligned(ptr align 256 %p) {
  store i8 0, ptr %p
  ret void
}

define void @apply_to_held(ptr %f, ptr %holder) {
  %p = load ptr, ptr %holder
  call void %f(ptr align 256 %p)
  ret void
}

; HEAP @indirect %plain yes -- nothing asks for alignment
; HEAP @indirect %at_call no -- the call asks for more than the limit
; HEAP @indirect %in_header no -- so does a target
; HEAP @indirect %deferred no -- so does a call in the callee
define void @indirect(i1 %c) {
  %f = freeze ptr @touch
  %plain = call ptr @pool(i64 8)
  call void %f(ptr %plain)
  %at_call = call ptr @pool(i64 8)
  call void %f(ptr align 256 %at_call)
  %g = select i1 %c, ptr @touch, ptr @touch_aligned
  %in_header = call ptr @pool(i64 8)
  call void %g(ptr %in_header)
  %holder = alloca ptr
  %deferred = call ptr @pool(i64 8)
  store ptr %deferred, ptr %holder
  call void @apply_to_held(ptr @touch, ptr %holder)
  ret void
}

define i32 @make(ptr %out) {
  %a = call ptr @malloc(i64 8)
  store ptr %a, ptr %out
  ret i32 0
}

define i32 @make_or_register(ptr %out, i1 %c) {
  %a = call ptr @malloc(i64 8)
  %b = call ptr @malloc(i64 8)
  store ptr %b, ptr @sink
  %either = select i1 %c, ptr %a, ptr %b
  store ptr %either, ptr %out
  ret i32 0
}

; LOCAL @out_parameters %own yes -- only the slot holds it
; LOCAL @out_parameters %registered no -- what it hands back may be in the global too
define void @out_parameters(i1 %c) {
  %one = alloca ptr
  %own = call i32 @make(ptr %one)
  %other = alloca ptr
  %registered = call i32 @make_or_register(ptr %other, i1 %c)
  ret void
}

; FACT @relaxed memory none -- the status flags do not count
define double @relaxed(double %x) {
  %r = call double @fmax(double %x, double 1.0)
  ret double %r
}

; FACT @strict memory inaccessiblemem: readwrite -- a signalling NaN sets a flag that the caller may test
define double @strict(double %x) strictfp {
  %r = call double @fmax(double %x, double 1.0) strictfp
  ret double %r
}

declare noalias ptr @memalign(i64, i64) allockind("alloc,uninitialized") allocsize(1) "alloc-family"="malloc"
declare ptr @aligned_alloc(i64, i64)

; HEAP @unmarked %known yes -- its name says which argument is the alignment
; HEAP @unmarked %silent no -- its `allockind` has no `allocalign`, and the callee can see the alignment
define void @unmarked() {
  %known = call ptr @aligned_alloc(i64 128, i64 128)
  call void @look(ptr %known)
  call void @free(ptr %known)
  %silent = call ptr @memalign(i64 128, i64 128)
  call void @look(ptr %silent)
  call void @free(ptr %silent)
  ret void
}

declare void @abort()

define noalias ptr @refuse(i64 %n) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc" {
  call void @abort()
  unreachable
}

define void @refuse_free(ptr allocptr %p) allockind("free") "alloc-family"="malloc" {
  call void @abort()
  unreachable
}

; HEAP @refused %m no -- without the call, the free that was dead would get the slot
define void @refused() {
  %m = call ptr @refuse(i64 8)
  call void @free(ptr %m)
  ret void
}

; HEAP @never_freed %m no -- so it would without this one
define void @never_freed() {
  %m = call ptr @malloc(i64 8)
  call void @refuse_free(ptr %m)
  call void @free(ptr %m)
  ret void
}

declare ptr @bump(ptr returned, i64) allockind("alloc,uninitialized") allocsize(1) "alloc-family"="bump"

; HEAP @bumped %m no -- the result is the argument, and no new object
define void @bumped(ptr %p, i1 %c) {
entry:
  br label %turn
turn:
  %m = call ptr @bump(ptr %p, i64 8)
  store i32 1, ptr %m
  br i1 %c, label %turn, label %done
done:
  ret void
}

declare noalias ptr @take(i64, ptr) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="take"
declare void @give(ptr allocptr, ptr) allockind("free") "alloc-family"="take"

; HEAP @reported %quiet yes -- it has nowhere to write
; HEAP @reported %unwritten yes -- it only reads
; HEAP @reported %taken no -- the status would stay unset
; HEAP @reported %given no -- so would that of the free
define void @reported(ptr %status) {
  %quiet = call ptr @take(i64 8, ptr null)
  call void @give(ptr %quiet, ptr null)
  %unwritten = call ptr @take(i64 8, ptr readonly %status)
  %taken = call ptr @take(i64 8, ptr %status)
  %given = call ptr @take(i64 8, ptr null)
  call void @give(ptr %given, ptr @sink)
  ret void
}
