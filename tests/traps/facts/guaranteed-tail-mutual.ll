; Two functions call each other under swifttailcc, and the object escapes through a call.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare ptr @malloc(i64)
declare void @free(ptr)

define weak void @show(ptr %p) nounwind willreturn {
  ret void
}

define weak swifttailcc i32 @pong(i32 %n) {
  %r = tail call swifttailcc i32 @ping(i32 %n)
  ret i32 %r
}

define swifttailcc i32 @ping(i32 %n) {
entry:
  %end = icmp eq i32 %n, 0
  br i1 %end, label %stop, label %work
work:
  %m = call ptr @malloc(i64 32)
  call void @show(ptr %m)
  call void @free(ptr %m)
  %less = sub i32 %n, 1
  %r = tail call swifttailcc i32 @pong(i32 %less)
  br label %out
out:
  ret i32 %r
stop:
  ret i32 0
}

define i32 @main() {
  %r = call swifttailcc i32 @ping(i32 10000000)
  ret i32 %r
}
