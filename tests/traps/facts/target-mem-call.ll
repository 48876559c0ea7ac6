; The second kind of target state is read, and the call says so itself.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define weak void @set_state(i64 %v) nounwind willreturn memory(target_mem1: write) {
  call void asm sideeffect "movq $0, %mm0", "r"(i64 %v) memory(target_mem1: write)
  ret void
}

define weak i64 @get_state() {
  %v = call i64 asm sideeffect "movq %mm0, $0", "=r"() memory(target_mem1: read)
  ret i64 %v
}

define i64 @inspect() noinline {
  %v = call i64 @get_state() nounwind willreturn memory(target_mem1: read)
  ret i64 %v
}

define i32 @main() {
  call void @set_state(i64 1)
  %first = call i64 @inspect()
  call void @set_state(i64 2)
  %second = call i64 @inspect()
  %same = icmp eq i64 %first, %second
  %r = zext i1 %same to i32
  ret i32 %r
}
