; After a `longjmp`, a value is what its instruction gave last, even if that was after the `setjmp`.
declare i32 @setjmp(ptr) returns_twice
declare i32 @llvm.eh.sjlj.setjmp(ptr)
declare void @may_jump()
declare i32 @personality(...)

; V before J: second-return
; J before W: jump
; W before J: yes
; W before V: yes
define i32 @in_a_loop(ptr %buffer) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %v, %loop ]
  call void @may_jump() ; <J>
  %v = add i32 %i, 42 ; <V>
  %w = add i32 %i, 1 ; <W>
  store i32 %w, ptr %buffer
  %j = call i32 @setjmp(ptr %buffer)
  %first = icmp eq i32 %j, 0
  br i1 %first, label %loop, label %out
out:
  ret i32 %v
}

; V before B: second-return
define i32 @onto_the_path_that_jumps(ptr %buffer) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %v, %arm ]
  %again = icmp ne i32 %i, 0
  br i1 %again, label %fail, label %arm ; <B>
fail:
  call void @may_jump()
  unreachable
arm:
  %v = add i32 %i, 42 ; <V>
  store i32 %v, ptr %buffer
  %j = call i32 @llvm.eh.sjlj.setjmp(ptr %buffer)
  br label %loop
}

; V before J: second-return
define void @used_only_by_a_phi(ptr %buffer) personality ptr @personality {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %v, %loop ]
  call void @may_jump() ; <J>
  %v = add i32 %i, 42 ; <V>
  %j = invoke i32 @setjmp(ptr %buffer) to label %loop unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret void
}

; U before I: yes
; V before J: second-return
define i32 @again_after_an_earlier_one(ptr %outer, ptr %inner, i32 %x) {
  call void @may_jump() ; <I>
  %u = add i32 %x, 1 ; <U>
  %round = call i32 @setjmp(ptr %outer)
  call void @may_jump() ; <J>
  %v = add i32 %round, %u ; <V>
  %j = call i32 @setjmp(ptr %inner)
  call void @may_jump()
  ret i32 %v
}
