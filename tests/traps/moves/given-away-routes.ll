; The buffer is handed over by a fence, or by a callee that frees nothing itself.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@mailbox = global ptr null

declare void @post(ptr) nofree nounwind willreturn

; MOVE @by_call A B no -- another thread may have freed it
define i32 @by_call(ptr noalias dereferenceable(4) align 4 %buffer, i1 noundef %keep) nofree {
entry:
  call void @post(ptr %buffer)
  br i1 %keep, label %read, label %leave ; <B>
read:
  %v = load i32, ptr %buffer, align 4 ; <A>
  ret i32 %v
leave:
  ret i32 0
}

; MOVE @by_fence A B no -- the same
define i32 @by_fence(ptr noalias readonly dereferenceable(4) align 4 %buffer, i1 noundef %keep) {
entry:
  fence release
  store atomic ptr %buffer, ptr @mailbox monotonic, align 8
  br i1 %keep, label %read, label %leave ; <B>
read:
  %v = load i32, ptr %buffer, align 4 ; <A>
  ret i32 %v
leave:
  ret i32 0
}

; MOVE @sunk A B no -- the read must come before the buffer is given away
define i32 @sunk(ptr noalias readonly %buffer) {
  %v = load i32, ptr %buffer, align 4 ; <A>
  %old = atomicrmw xchg ptr @mailbox, ptr %buffer release, align 8
  ret i32 %v ; <B>
}
