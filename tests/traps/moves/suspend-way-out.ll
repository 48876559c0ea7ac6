; On the way out of a suspended coroutine, its frame may be gone.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare token @llvm.coro.id(i32, ptr, ptr, ptr)
declare ptr @llvm.coro.begin(token, ptr)
declare i8 @llvm.coro.suspend(token, i1)
declare void @llvm.coro.end(ptr, i1, token)

; MOVE @task A B no -- the operand would be read from the frame
; MOVE @task A C no -- the same, before the test of the result
; MOVE @task A D no -- and in the block that leaves
define void @task(ptr %memory, i32 %n) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %m = add i32 %n, 1 ; <A>
  %how = call i8 @llvm.coro.suspend(token none, i1 false)
  %left = icmp slt i8 %how, 0 ; <C>
  br i1 %left, label %out, label %resumed ; <B>
resumed:
  br label %out
out:
  call void @llvm.coro.end(ptr %handle, i1 false, token none) ; <D>
  ret void
}
