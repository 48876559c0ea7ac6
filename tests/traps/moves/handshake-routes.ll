; The request or the wait has another form.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@request = global i32 0
@answer = global i32 0

define void @wait() willreturn nounwind {
entry:
  br label %poll
poll:
  %got = load atomic i32, ptr @answer monotonic, align 4
  %pending = icmp eq i32 %got, 0
  br i1 %pending, label %poll, label %done
done:
  ret void
}

define void @ask() {
  %old = atomicrmw add ptr @request, i32 1 monotonic, align 4
  ret void
}

; MOVE @in_callee A B no -- the callee waits for the answer
define void @in_callee() {
  %old = cmpxchg ptr @request, i32 0, i32 1 monotonic monotonic, align 4 ; <A>
  call void @wait()
  ret void ; <B>
}

; MOVE @by_call A B no -- the callee makes the request
define void @by_call() willreturn mustprogress {
entry:
  call void @ask() ; <A>
  br label %poll
poll:
  %got = load atomic i32, ptr @answer monotonic, align 4
  %pending = icmp eq i32 %got, 0
  br i1 %pending, label %poll, label %done, !llvm.loop !0
done:
  ret void ; <B>
}

; MOVE @hoisted A B no -- the wait would come first
define void @hoisted() willreturn {
  store atomic i32 1, ptr @request monotonic, align 4 ; <B>
  call void @wait() ; <A>
  ret void
}

; MOVE @answered_early A B no -- the other thread would be told before the wait is over
define void @answered_early() willreturn {
entry:
  br label %poll ; <B>
poll:
  %got = load atomic i32, ptr @answer acquire, align 4
  %pending = icmp eq i32 %got, 0
  br i1 %pending, label %poll, label %done
done:
  store atomic i32 1, ptr @request monotonic, align 4 ; <A>
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
