; While a function waits, a signal handler or another thread may use a slot that has escaped.
@lent = global ptr null
@done = global i32 0
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

define internal void @idle() {
  br label %loop
loop:
  br label %loop
}

; E before I: guards
; I before R: guards
; S before I: skipped
; S before P: yes
; F before I: yes
; T before E: yes
define void @past_a_call() {
  %slot = alloca i32
  %own = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot) ; <S>
  call void @llvm.lifetime.start.p0(ptr %own) ; <T>
  store volatile ptr %slot, ptr @lent ; <P>
  call void @idle() ; <I>
  call void @llvm.lifetime.end.p0(ptr %slot) ; <E>
  call void @llvm.lifetime.end.p0(ptr %own) ; <F>
  ret void ; <R>
}

; E before B: endless
; F before B: yes
define void @past_a_loop(i1 noundef %again) {
  %slot = alloca i32
  %own = alloca i32
  store ptr %slot, ptr @lent
  br label %loop ; <B>
loop:
  br i1 %again, label %loop, label %out
out:
  call void @llvm.lifetime.end.p0(ptr %slot) ; <E>
  call void @llvm.lifetime.end.p0(ptr %own) ; <F>
  ret void
}

; S before P: yes
define void @before_it_escapes() {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot) ; <S>
  %flag = load volatile i32, ptr @done
  store ptr %slot, ptr @lent ; <P>
  ret void
}
