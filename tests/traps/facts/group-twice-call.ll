; The group of a call is defined twice, and a function has two `memory` attributes. The later one counts in both.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @step(ptr)
declare void @scribble() memory(none) memory(readwrite)

; FACT @run nofree no -- the call is only cold
define void @run(ptr %p) {
  call void @step(ptr %p) #0
  ret void
}

; FACT @again memory readwrite -- the callee may do anything
define void @again() {
  call void @scribble()
  ret void
}

attributes #0 = { nofree nosync memory(none) }
attributes #0 = { cold }
