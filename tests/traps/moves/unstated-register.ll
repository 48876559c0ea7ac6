; `stmxcsr` reads a register, though LLVM's attributes have it only write its argument.

; MOVE @direct A Z no -- it would store the new rounding mode
; MOVE @direct A Y yes -- a store to another slot leaves the register alone
define i32 @direct() strictfp {
  %slot = alloca i32
  %other = alloca i32
  call void @llvm.x86.sse.stmxcsr(ptr captures(none) %slot) nosync willreturn strictfp ; <A>
  store i32 0, ptr %other
  call void @llvm.set.rounding(i32 0) strictfp ; <Y>
  %mode = load i32, ptr %slot ; <Z>
  ret i32 %mode
}

define internal i32 @get() nosync willreturn {
  %slot = alloca i32
  call void @llvm.x86.sse.stmxcsr(ptr captures(none) %slot)
  %mode = load i32, ptr %slot
  ret i32 %mode
}

define internal i32 @constant() {
  ret i32 8064
}

; MOVE @wrapped A Z no -- the same through a callee that is deduced to touch no memory
; MOVE @wrapped B Z yes -- this one reads no register
define i32 @wrapped(ptr %new) {
  %a = call i32 @get() ; <A>
  %b = call i32 @constant() ; <B>
  call void @llvm.x86.sse.ldmxcsr(ptr %new) nosync willreturn
  %changed = xor i32 %a, %b ; <Z>
  ret i32 %changed
}

declare void @llvm.x86.sse.stmxcsr(ptr)
declare void @llvm.x86.sse.ldmxcsr(ptr)
declare void @llvm.set.rounding(i32)
