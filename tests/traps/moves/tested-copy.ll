; A value is tested against zero, and the divisor is loaded from a slot that it was stored in.

; MOVE @plain A B yes -- the copy is the tested value
define i32 @plain(i32 %d, i1 %c) {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %d, ptr %slot
  %copy = load i32, ptr %slot
  %zero = icmp eq i32 %d, 0
  br i1 %zero, label %done, label %tested
tested:
  br i1 %c, label %divide, label %done ; <B>
divide:
  %q = udiv i32 100, %copy ; <A>
  ret i32 %q
done:
  ret i32 0
}

; MOVE @ranged A B no -- from 5 up the copy is poison
define i32 @ranged(i32 %d, i1 %c) {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %d, ptr %slot
  %copy = load i32, ptr %slot, !range !{i32 1, i32 5}
  %zero = icmp eq i32 %d, 0
  br i1 %zero, label %done, label %tested
tested:
  br i1 %c, label %divide, label %done ; <B>
divide:
  %q = udiv i32 100, %copy ; <A>
  ret i32 %q
done:
  ret i32 0
}

; MOVE @reborn A B no -- the slot's new life starts with undef
define i32 @reborn(i32 %d, i1 %c) {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %d, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @llvm.lifetime.start.p0(ptr %slot)
  %copy = load i32, ptr %slot
  %zero = icmp eq i32 %d, 0
  br i1 %zero, label %done, label %tested
tested:
  br i1 %c, label %divide, label %done ; <B>
divide:
  %q = udiv i32 100, %copy ; <A>
  ret i32 %q
done:
  ret i32 0
}
