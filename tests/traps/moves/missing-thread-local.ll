; With emulated TLS, the address of a thread-local is read from its control variable, which a weak one may not have.
@optional = extern_weak thread_local global i32
@sure = external thread_local global i32

; MOVE @guarded A Z no -- it may be missing
; MOVE @guarded B Z no -- the same without the intrinsic
; MOVE @guarded C Z yes -- the linker finds this one
define void @guarded(i1 noundef %linked) {
entry:
  br i1 %linked, label %work, label %out ; <Z>
work:
  %a = call ptr @llvm.threadlocal.address.p0(ptr @optional) ; <A>
  %b = getelementptr i8, ptr @optional, i64 4 ; <B>
  %c = call ptr @llvm.threadlocal.address.p0(ptr @sure) ; <C>
  br label %out
out:
  ret void
}

declare ptr @llvm.threadlocal.address.p0(ptr)
