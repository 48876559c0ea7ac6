; Calls that return twice, in less usual spellings.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @save(ptr) #0
declare i32 @llvm.eh.sjlj.setjmp(ptr)
declare void @jump(ptr) noreturn
declare i32 @__gcc_personality_v0(...)

@env = global [64 x i64] zeroinitializer, align 16
@kept = global ptr null

; FACT @invoked %p captures address, provenance -- on the second return the slot holds it
define void @invoked(ptr %p) personality ptr @__gcc_personality_v0 {
entry:
  %slot = alloca ptr
  store ptr null, ptr %slot
  %r = invoke i32 @save(ptr @env) #7 to label %next unwind label %pad
next:
  %v = load ptr, ptr %slot
  store ptr %v, ptr @kept
  store ptr %p, ptr %slot
  call void @jump(ptr @env)
  unreachable
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; FACT @builtin %p captures address, provenance -- the same
define void @builtin(ptr %p) {
  %slot = alloca ptr
  store ptr null, ptr %slot
  %r = call i32 @llvm.eh.sjlj.setjmp(ptr @env)
  %v = load ptr, ptr %slot
  store ptr %v, ptr @kept
  store ptr %p, ptr %slot
  call void @jump(ptr @env)
  unreachable
}

attributes #0 = { cold }
attributes #0 = { returns_twice }
