; A value is tested before a `setjmp`. The second return sees the one that was computed last, which may fail the test.
@table = global [8 x i32] zeroinitializer
@other = global i32 0

declare i32 @setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn
declare noundef range(i32 0, 8) i32 @next()

; MOVE @divisor A B no -- the next turn gives 0, and jumps
define i32 @divisor(ptr %buffer) {
entry:
  br label %loop
loop:
  %d = call i32 @next()
  %zero = icmp eq i32 %d, 0
  br i1 %zero, label %jump, label %set
jump:
  call void @longjmp(ptr %buffer, i32 1)
  unreachable
set:
  %r = call i32 @setjmp(ptr %buffer)
  %first = icmp eq i32 %r, 0
  br i1 %first, label %divide, label %out ; <B>
divide:
  %q = udiv i32 100, %d ; <A>
  store i32 %q, ptr @table
  br label %loop
out:
  ret i32 42
}

; MOVE @one_divisor A B yes -- it is computed once
define i32 @one_divisor(ptr %buffer) {
entry:
  %d = call i32 @next()
  br label %loop
loop:
  %zero = icmp eq i32 %d, 0
  br i1 %zero, label %jump, label %set
jump:
  call void @longjmp(ptr %buffer, i32 1)
  unreachable
set:
  %r = call i32 @setjmp(ptr %buffer)
  %first = icmp eq i32 %r, 0
  br i1 %first, label %divide, label %out ; <B>
divide:
  %q = udiv i32 100, %d ; <A>
  store i32 %q, ptr @table
  br label %loop
out:
  ret i32 42
}

; MOVE @index A B no -- the index may be 0 by then
define i32 @index(ptr %buffer) {
entry:
  br label %loop
loop:
  %d = call i32 @next()
  %zero = icmp eq i32 %d, 0
  br i1 %zero, label %jump, label %set
jump:
  call void @longjmp(ptr %buffer, i32 1)
  unreachable
set:
  %r = call i32 @setjmp(ptr %buffer)
  %first = icmp eq i32 %r, 0
  br i1 %first, label %loop, label %out
out:
  %p = getelementptr inbounds i32, ptr @table, i32 %d
  store i32 42, ptr %p ; <B>
  %v = load i32, ptr @table ; <A>
  ret i32 %v
}

; MOVE @one_index A B yes -- it is computed once
define i32 @one_index(ptr %buffer) {
entry:
  %d = call i32 @next()
  br label %loop
loop:
  %zero = icmp eq i32 %d, 0
  br i1 %zero, label %jump, label %set
jump:
  call void @longjmp(ptr %buffer, i32 1)
  unreachable
set:
  %r = call i32 @setjmp(ptr %buffer)
  %first = icmp eq i32 %r, 0
  br i1 %first, label %loop, label %out
out:
  %p = getelementptr inbounds i32, ptr @table, i32 %d
  store i32 42, ptr %p ; <B>
  %v = load i32, ptr @table ; <A>
  ret i32 %v
}

; MOVE @two_objects A B yes -- no index leads from one to the other
define i32 @two_objects(ptr %buffer) {
entry:
  br label %loop
loop:
  %d = call i32 @next()
  %zero = icmp eq i32 %d, 0
  br i1 %zero, label %jump, label %set
jump:
  call void @longjmp(ptr %buffer, i32 1)
  unreachable
set:
  %r = call i32 @setjmp(ptr %buffer)
  %first = icmp eq i32 %r, 0
  br i1 %first, label %loop, label %out
out:
  %p = getelementptr inbounds i32, ptr @table, i32 %d
  store i32 42, ptr %p ; <B>
  %v = load i32, ptr @other ; <A>
  ret i32 %v
}
