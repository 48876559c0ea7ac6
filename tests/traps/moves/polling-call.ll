; A `nosync` call that only reads may hold a monotonic load, and so sees what another thread stores.
@flag = global i32 0
@other = global i32 0

declare i32 @unseen() nosync nounwind willreturn memory(read)

define i32 @poll(ptr %p) nosync nounwind willreturn memory(argmem: read) {
  %v = load atomic i32, ptr %p monotonic, align 4
  ret i32 %v
}

define i32 @read(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

; MOVE @waits A B no -- the loop would never see the flag
define void @waits() {
  br label %loop ; <B>
loop:
  %v = call i32 @poll(ptr @flag) ; <A>
  %unset = icmp eq i32 %v, 0
  br i1 %unset, label %loop, label %out
out:
  ret void
}

; MOVE @waits_unseen A B no -- the same
define void @waits_unseen() {
  br label %loop ; <B>
loop:
  %v = call i32 @unseen() ; <A>
  %unset = icmp eq i32 %v, 0
  br i1 %unset, label %loop, label %out
out:
  ret void
}

; MOVE @plain A B yes -- no thread may change what a plain load reads
define void @plain() {
  br label %loop ; <B>
loop:
  %v = call i32 @read(ptr @flag) ; <A>
  %unset = icmp eq i32 %v, 0
  br i1 %unset, label %loop, label %out
out:
  ret void
}

; MOVE @twice A B no -- a counter would seem to go back
; MOVE @twice C A yes -- that is another place
define i1 @twice() {
  %early = call i32 @poll(ptr @flag) ; <B>
  %late = call i32 @poll(ptr @flag) ; <A>
  %apart = call i32 @poll(ptr @other) ; <C>
  %back = icmp ugt i32 %early, %late
  ret i1 %back
}

; MOVE @twice_unseen A B no -- the same
define i1 @twice_unseen() {
  %early = call i32 @poll(ptr @flag) ; <B>
  %late = call i32 @unseen() ; <A>
  %back = icmp ugt i32 %early, %late
  ret i1 %back
}

; MOVE @twice_plain A B yes -- plain loads have no order
define i1 @twice_plain() {
  %early = call i32 @read(ptr @flag) ; <B>
  %late = call i32 @read(ptr @flag) ; <A>
  %back = icmp ugt i32 %early, %late
  ret i1 %back
}
