; What a callee may hide: monotonic accesses, fences, and the publication of an object.
@a = global i32 0
@flag = global i32 0

declare void @use(ptr)
declare void @touch(ptr captures(none)) nosync nounwind willreturn memory(argmem: readwrite)
declare void @may_fence() nounwind willreturn
declare void @may_throw() nosync willreturn memory(none)
declare void @may_hang() nosync nounwind memory(none)

; B before A: ordering
; C before A: yes
define void @flag_in_a_callee() {
  %own = alloca i32
  store i32 1, ptr @a
  fence release ; <A>
  call void @touch(ptr @flag) ; <B>
  call void @touch(ptr %own) ; <C>
  ret void
}

; A before C: ordering
; D before B: yes
define void @published_by_a_callee() {
  %s = alloca i32
  %t = alloca i32
  store i32 1, ptr %s ; <A>
  call void @may_fence() ; <B>
  store i32 1, ptr %t ; <D>
  call void @use(ptr %s) ; <C>
  call void @use(ptr %t)
  ret void
}

; A before B: yes
; C before D: skipped
define void @escapes_later() {
  %s = alloca i32
  store i32 1, ptr %s ; <A>
  call void @may_throw()
  call void @use(ptr %s) ; <B>
  store i32 2, ptr %s ; <C>
  call void @may_throw()
  ret void ; <D>
}

; B before A: ordering
define void @released_early(i64 %n) {
  %sp = call ptr @llvm.stacksave()
  %s = alloca i8, i64 %n
  call void @use(ptr %s)
  %done = load atomic i32, ptr @flag acquire, align 4 ; <A>
  call void @llvm.stackrestore(ptr %sp) ; <B>
  ret void
}

; B before A: guards
; C before A: yes
define void @unreadable(ptr readnone dereferenceable(4) align 4 %p, ptr dereferenceable(4) align 4 %q) {
  call void @may_hang() ; <A>
  %x = load i32, ptr %p, align 4 ; <B>
  %y = load i32, ptr %q, align 4 ; <C>
  ret void
}

; A before B: guards
define void @dead_store() {
  %s = alloca i32
  call void @llvm.lifetime.start(ptr %s)
  call void @may_hang() ; <A>
  call void @llvm.lifetime.end(ptr %s)
  store i32 1, ptr %s
  ret void ; <B>
}

; B before A: guards
define void @promises_not_to_read() memory(none) {
  call void @may_hang() ; <A>
  %x = load i32, ptr @a ; <B>
  ret void
}
