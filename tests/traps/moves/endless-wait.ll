; A `mustprogress` loop may wait for ever on a monotonic load, also where a `nosync` call that only reads holds it.
@flag = global i32 0

declare i32 @unseen() nosync nounwind willreturn memory(read)
declare i32 @constant(i32) nosync nounwind willreturn memory(none)
declare i32 @tolower(i32)

define i32 @peek() nosync memory(read) {
  %v = load atomic i32, ptr @flag monotonic, align 4
  ret i32 %v
}

define i32 @peek_again() {
  %v = call i32 @peek()
  ret i32 %v
}

; MOVE @in_view A B no -- the flag may never be set
define i32 @in_view(i32 %d) mustprogress {
  br label %loop ; <B>
loop:
  %v = call i32 @peek()
  %unset = icmp eq i32 %v, 0
  br i1 %unset, label %loop, label %out
out:
  %q = udiv i32 1, %d ; <A>
  ret i32 %q
}

; MOVE @wrapped A B no -- the same, through a callee that says nothing
define i32 @wrapped(i32 %d) mustprogress {
  br label %loop ; <B>
loop:
  %v = call i32 @peek_again()
  %unset = icmp eq i32 %v, 0
  br i1 %unset, label %loop, label %out
out:
  %q = udiv i32 1, %d ; <A>
  ret i32 %q
}

; MOVE @out_of_view A B no -- the callee may hold such a load
define i32 @out_of_view(i32 %d) mustprogress {
  br label %loop ; <B>
loop:
  %v = call i32 @unseen()
  %unset = icmp eq i32 %v, 0
  br i1 %unset, label %loop, label %out
out:
  %q = udiv i32 1, %d ; <A>
  ret i32 %q
}

; MOVE @assembly A B no -- the assembly may ask a device
define i32 @assembly(i32 %d) mustprogress {
  br label %loop ; <B>
loop:
  %v = call i32 asm sideeffect "", "=r"() nosync nounwind willreturn memory(none)
  %unset = icmp eq i32 %v, 0
  br i1 %unset, label %loop, label %out
out:
  %q = udiv i32 1, %d ; <A>
  ret i32 %q
}

; MOVE @computes A B yes -- nothing outside can end this loop
define i32 @computes(i32 %d) mustprogress {
  br label %loop ; <B>
loop:
  %v = call i32 @constant(i32 %d)
  %unset = icmp eq i32 %v, 0
  br i1 %unset, label %loop, label %out
out:
  %q = udiv i32 1, %d ; <A>
  ret i32 %q
}

; MOVE @library A B yes -- the library reads no atomics
define i32 @library(i32 %d) mustprogress {
  br label %loop ; <B>
loop:
  %v = call i32 @tolower(i32 %d)
  %unset = icmp eq i32 %v, 0
  br i1 %unset, label %loop, label %out
out:
  %q = udiv i32 1, %d ; <A>
  ret i32 %q
}

define void @wait() mustprogress {
  br label %loop
loop:
  %v = call i32 @peek()
  %unset = icmp eq i32 %v, 0
  br i1 %unset, label %loop, label %out
out:
  ret void
}

; MOVE @after_wait A B no -- the callee may never return
define i32 @after_wait(ptr %p) {
  call void @wait() ; <B>
  %v = load i32, ptr %p ; <A>
  ret i32 %v
}

define void @retry() mustprogress {
  %v = call i32 @peek()
  %unset = icmp eq i32 %v, 0
  br i1 %unset, label %again, label %out
again:
  musttail call void @retry()
  ret void
out:
  ret void
}

; MOVE @after_retry A B no -- nor may one that waits by recursion
define i32 @after_retry(i32 %d) {
  call void @retry() ; <B>
  %q = udiv i32 1, %d ; <A>
  ret i32 %q
}

define void @walk(ptr %p) mustprogress {
  %next = load ptr, ptr %p
  %more = icmp ne ptr %next, null
  br i1 %more, label %again, label %out
again:
  call void @walk(ptr %next)
  ret void
out:
  ret void
}

; MOVE @after_walk A B yes -- its own reads are plain
define i32 @after_walk(i32 %d, ptr %p) {
  call void @walk(ptr %p) ; <B>
  %q = udiv i32 1, %d ; <A>
  ret i32 %q
}

declare i32 @llvm.riscv.cv.elw.elw(ptr)

; MOVE @event A Z no -- it waits for an event, though LLVM's attributes have it only read
; MOVE @event B Z yes -- a plain load waits for nothing
define i32 @event(ptr %p, i1 noundef %wanted) {
  %a = call i32 @llvm.riscv.cv.elw.elw(ptr %p) nosync nounwind willreturn memory(argmem: read) ; <A>
  %b = load i32, ptr @flag ; <B>
  br i1 %wanted, label %use, label %out
use:
  %sum = add i32 %a, %b ; <Z>
  ret i32 %sum
out:
  ret i32 0
}
