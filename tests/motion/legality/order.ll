; Order that no address shows: threads, devices, lifetimes, the stack, the FP environment and coroutines.
@a = global i32 0
@b = global i32 0
@flag = global i32 0
@shared = global ptr null
@own = thread_local global i32 0

declare void @use(ptr)
declare void @free(ptr)
declare void @unlock(ptr) nounwind willreturn memory(argmem: readwrite)
declare i32 @poll(ptr) nounwind willreturn memory(argmem: read)
declare token @llvm.coro.save(ptr)
declare i32 @inspect(ptr) nounwind willreturn memory(none)
declare i32 @ballot(i32) convergent nosync nounwind willreturn memory(none)
declare i64 @thread_id() nounwind willreturn memory(none)
declare i32 @fesetround(i32)
declare i32 @setjmp(ptr) returns_twice
declare double @llvm.experimental.constrained.fadd.f64(double, double, metadata, metadata)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
declare i8 @llvm.coro.suspend(token, i1)
declare ptr @llvm.threadlocal.address.p0(ptr)

; B before A: ordering
; P before B: yes
; B before E: ordering
; C before R: yes
; R before P: ordering
define void @critical_section() {
  %early = load i32, ptr @b ; <P>
  %f = load atomic i32, ptr @flag acquire, align 4 ; <A>
  store i32 1, ptr @a ; <B>
  store atomic i32 0, ptr @flag release, align 4 ; <R>
  %late = load i32, ptr @b ; <C>
  ret void ; <E>
}

; B before A: yes
; C before A: ordering
; D before A: yes
define void @relaxed() {
  %x = load atomic i32, ptr @a monotonic, align 4 ; <A>
  %y = load atomic i32, ptr @b monotonic, align 4 ; <B>
  %z = load atomic i32, ptr @a monotonic, align 4 ; <C>
  %w = load i32, ptr @a ; <D>
  ret void
}

; The fence publishes the second slot, though that escapes only later.
; A before C: yes
; B before C: ordering
define void @fenced() {
  %private = alloca i32
  %published = alloca i32
  store i32 1, ptr %private ; <A>
  store i32 1, ptr %published ; <B>
  fence release
  store atomic ptr %published, ptr @shared monotonic, align 8 ; <C>
  ret void
}

; B before A: yes
; A before C: yes
; D before C: ordering
define void @one_way_fences() {
  fence release ; <A>
  %x = load i32, ptr @a ; <B>
  fence acquire ; <C>
  %y = load i32, ptr @b ; <D>
  ret void
}

; Without `nosync`, a callee that only reads may hold an acquire.
; C before B: ordering
; A before C: yes
define void @polled() {
  %x = load i32, ptr @b ; <A>
  %ready = call i32 @poll(ptr @flag) ; <B>
  %y = load i32, ptr @a ; <C>
  ret void
}

; A before B: memory
define void @locked() {
  store i32 1, ptr @a ; <A>
  call void @unlock(ptr @flag)
  ret void ; <B>
}

; B before A: hidden
; C before A: yes
; D before B: guards
define void @devices() {
  %x = load volatile i32, ptr @a ; <A>
  store volatile i32 1, ptr @b ; <B>
  %y = load i32, ptr @flag ; <C>
  store ptr null, ptr @shared ; <D>
  ret void
}

; B before A: lifetime
; B before E: lifetime
; C before A: yes
; C before E: yes
define void @lifetimes() {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot) ; <A>
  store i32 1, ptr %slot ; <B>
  store i32 1, ptr @a ; <C>
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void ; <E>
}

; A before E: lifetime
; B before E: yes
define void @claimed(ptr %p) {
  %x = call i32 @inspect(ptr dereferenceable(4) %p) ; <A>
  %y = call i32 @inspect(ptr %p) ; <B>
  call void @free(ptr %p)
  ret void ; <E>
}

; D before S: stack
; B before E: stack
; C before E: yes
define void @stack(i64 %n) {
  %fixed = alloca i32
  %sp = call ptr @llvm.stacksave.p0() ; <S>
  %buffer = alloca i8, i64 %n ; <D>
  store i8 1, ptr %buffer ; <B>
  store i32 1, ptr %fixed ; <C>
  call void @llvm.stackrestore.p0(ptr %sp)
  ret void ; <E>
}

; A before B: yes
; A before E: convergence
; V before E: yes
define void @lanes(i1 %c) convergent {
entry:
  %x = call i32 @ballot(i32 1) ; <A>
  %v = add i32 1, 1 ; <V>
  br label %next
next:
  br i1 %c, label %side, label %join ; <B>
side:
  br label %join
join:
  ret void ; <E>
}

; B before A: hidden
; C before A: yes
; D before B: yes
define void @rounding(double %x, i32 %n) strictfp {
  %r = call i32 @fesetround(i32 1) strictfp ; <A>
  %y = call double @llvm.experimental.constrained.fadd.f64(double %x, double %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp ; <B>
  %m = add i32 %n, 1 ; <C>
  %v = load i32, ptr @a ; <D>
  ret void
}

; B before A: wall
; A before C: pinned
define void @jumps(ptr %buffer, i32 %n) {
  %r = call i32 @setjmp(ptr %buffer) ; <A>
  %m = add i32 %n, 1 ; <B>
  ret void ; <C>
}

; A before B: yes
; A before C: suspended
; G before B: thread
define void @saves(ptr %frame, i32 %n) presplitcoroutine {
  %m = add i32 %n, 1 ; <A>
  %g = getelementptr i8, ptr @own, i64 1 ; <G>
  %one = call token @llvm.coro.save(ptr %frame)
  %s = call i8 @llvm.coro.suspend(token %one, i1 false)
  switch i8 %s, label %out [ i8 0, label %resumed ]
out:
  ret void
resumed:
  %two = call token @llvm.coro.save(ptr %frame) ; <B>
  call void @use(ptr %frame)
  %t = call i8 @llvm.coro.suspend(token %two, i1 false) ; <C>
  ret void
}

; A before E: thread
; B before E: thread
; C before E: yes
; D before E: memory
; C before S: suspended
; C before O: suspended
define void @suspends(i32 %n) presplitcoroutine {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own) ; <A>
  %t = call i64 @thread_id() ; <B>
  %m = add i32 %n, 1 ; <C>
  %v = load i32, ptr @a ; <D>
  %s = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %s, label %out [ i8 0, label %resumed ] ; <S>
out:
  ret void ; <O>
resumed:
  ret void ; <E>
}
