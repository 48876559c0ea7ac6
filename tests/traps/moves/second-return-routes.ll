; What the second return sees must not change at a call that may jump back.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@resume = global [64 x i64] zeroinitializer, align 16

declare i32 @_setjmp(ptr) returns_twice
declare void @may_jump() nounwind memory(inaccessiblemem: readwrite)
declare void @llvm.lifetime.start.p0(ptr)
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)

; MOVE @f A B no -- the slot would lose its value
; MOVE @f C B no -- the store would be seen
; MOVE @f D B no -- the buffer would be released
define i32 @f(i32 %n) {
entry:
  %status = alloca i32
  %count = alloca i32
  call void @llvm.lifetime.start.p0(ptr %status)
  store i32 0, ptr %status
  store i32 0, ptr %count
  %top = call ptr @llvm.stacksave.p0()
  %buffer = alloca i32, i32 %n
  %round = call i32 @_setjmp(ptr @resume)
  %fresh = icmp eq i32 %round, 0
  br i1 %fresh, label %attempt, label %recover
attempt:
  call void @may_jump() ; <B>
  store i32 1, ptr %count ; <C>
  call void @llvm.lifetime.start.p0(ptr %status) ; <A>
  call void @llvm.stackrestore.p0(ptr %top) ; <D>
  ret i32 2
recover:
  %v = load i32, ptr %status
  %w = load i32, ptr %count
  store i32 %w, ptr %buffer
  ret i32 %v
}
