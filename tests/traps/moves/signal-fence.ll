; `nosync` rules out other threads only. LLVM deduces it for a function that holds a fence against a signal handler.
@shared = global ptr null

declare noalias ptr @malloc(i64)

define void @signal_fence() nosync nounwind willreturn {
  fence syncscope("singlethread") seq_cst
  ret void
}

define void @wrapper() {
  call void @signal_fence()
  ret void
}

define void @publish(ptr %p) nosync nounwind willreturn {
  store atomic ptr %p, ptr @shared syncscope("singlethread") monotonic, align 8
  ret void
}

define i32 @acquire(ptr %flag) nosync nounwind willreturn memory(argmem: read) {
  %v = load atomic i32, ptr %flag syncscope("singlethread") acquire, align 4
  ret i32 %v
}

define i32 @peek(ptr %flag) nosync nounwind willreturn memory(argmem: read) {
  %v = load atomic i32, ptr %flag syncscope("singlethread") monotonic, align 4
  ret i32 %v
}

; MOVE @published A B no -- a handler that finds the pointer would race with the store
define void @published() {
  %p = call ptr @malloc(i64 4)
  store i32 42, ptr %p ; <A>
  call void @signal_fence()
  call void @publish(ptr %p) ; <B>
  ret void
}

; MOVE @wrapped A B no -- the caller may publish it
define void @wrapped(ptr noalias %p) {
  store i32 42, ptr %p ; <A>
  call void @wrapper()
  ret void ; <B>
}

; MOVE @private A B yes -- no handler can see the slot
define i32 @private() {
  %p = alloca i32
  store i32 42, ptr %p ; <A>
  call void @signal_fence()
  %v = load i32, ptr %p ; <B>
  ret i32 %v
}

; MOVE @acquired A B no -- the handler may write the data, and then the flag, between the two
; MOVE @acquired A C yes -- a monotonic load orders nothing
define i32 @acquired(ptr %flag, ptr %data) {
  %ready = call i32 @acquire(ptr %flag) ; <B>
  %again = call i32 @peek(ptr %flag) ; <C>
  %v = load i32, ptr %data ; <A>
  ret i32 %v
}
