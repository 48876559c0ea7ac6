; CUT fold "at:br i1 %c, label %left" left GIVES br label %left\n\nleft: | %v = phi i32 [ 1, %left ]\n | ; preds = %left\n | -right | -!prof !0\n\nleft
; CUT fold "at:br i1 %c, label %left" join REFUSED does not go to `%join`
; CUT fold "at:%sum = add" join REFUSED Only a conditional
; CUT fold "at:switch i32 %n" same GIVES br label %same | phi i32 [ 7, %entry ]\n | -other:
; CUT block @diamond left GIVES br i1 %c, label %join, label %right | [ 1, %entry ], [ %sum, %right ] | ; preds = %right, %entry
; CUT block @diamond join GIVES left:  ; preds = %entry\n  unreachable | -phi i32 [ 1
; CUT block @diamond entry REFUSED needs its entry block
; CUT block @cases same GIVES i32 3, label %other\n  ]\n | -label %same | -!prof !1\n\n
; CUT block @cases default GIVES switch i32 %n, label %same | [ 7, %entry ], [ 7, %entry ], [ 7, %entry ]
; CUT block @computed two REFUSED A `blockaddress` names `%two`
; CUT fold at:indirectbr one GIVES br label %one | two:
; CUT body @computed REFUSED A `blockaddress` elsewhere
; CUT block @assembly away REFUSED cannot be taken out of this `callbr`
; CUT instruction "at:%4 = mul" GIVES br i1 %0, label %4, label %6 | %5 = add i32 poison, 1 | [ %5, %4 ]
; CUT parameter @numbered 0 GIVES @numbered(i32 %0) | br i1 poison, label %4, label %6 | @numbered(i32 5)
; CUT to-parameter @numbered 4 GIVES @numbered(i1 %0, i32 %1, i32 %2) | %6 = add i32 %2, 1 | i32 5, i32 poison)
; CUT poison @diamond sum GIVES [ poison, %right ] | -%sum =
; CUT poison @loop called GIVES %called = call | add i32 %i, poison
; CUT to-parameter @loop called GIVES i32 %n, i32 %called.in) | %called = call | add i32 %i, %called.in
; CUT to-parameter @loop n REFUSED is a parameter already
; CUT poison @loop dead REFUSED Nothing uses
; CUT instruction "at:ret i32 %v" GIVES ]\n  unreachable
; CUT unused GIVES %called = call | -%dead | -%cycle | -orphan | [ 0, %entry ], [ %next, %again ]\n
@targets = constant [2 x ptr] [ptr blockaddress(@computed, %one), ptr blockaddress(@computed, %two)]

define i32 @diamond(i1 %c, i32 %n) {
entry:
  br i1 %c, label %left, label %right, !prof !0

left:  ; preds = %entry
  br label %join

right:  ; preds = %entry
  %sum = add i32 %n, 1
  br label %join

join:  ; preds = %right, %left
  %v = phi i32 [ 1, %left ], [ %sum, %right ]
  ret i32 %v
}

define i32 @cases(i32 %n) {
entry:
  switch i32 %n, label %default [
    i32 1, label %same
    i32 2, label %same
    i32 3, label %other
  ], !prof !1

same:
  %p = phi i32 [ 7, %entry ], [ 7, %entry ]
  ret i32 %p

other:
  ret i32 3

default:
  ret i32 0
}

define void @computed(i64 %n) {
  %slot = getelementptr ptr, ptr @targets, i64 %n
  %to = load ptr, ptr %slot
  indirectbr ptr %to, [label %one, label %two, label %three]
one:
  br label %three
two:
  ret void
three:
  ret void
}

define i32 @assembly(i32 %n) {
  %r = callbr i32 asm "", "=r,r,!i"(i32 %n) to label %on [label %away]
on:
  ret i32 %r
away:
  ret i32 %n
}

define i32 @numbered(i1 %0, i32 %1) {
  %3 = add i32 %1, 1
  %4 = mul i32 %3, 2
  br i1 %0, label %5, label %7
5:
  %6 = add i32 %4, 1
  br label %7
7:
  %8 = phi i32 [ %3, %2 ], [ %6, %5 ]
  ret i32 %8
}

define i32 @loop(i32 %n) {
entry:
  br label %again
again:
  %i = phi i32 [ 0, %entry ], [ %next, %again ], [ 9, %orphan ]
  %cycle = phi i32 [ 0, %entry ], [ %dead2, %again ], [ 9, %orphan ]
  %called = call i32 @numbered(i1 true, i32 5)
  %next = add i32 %i, %called
  %dead = add i32 %i, 2
  %dead2 = add i32 %cycle, 2
  %more = icmp ult i32 %next, %n
  br i1 %more, label %again, label %done
orphan:
  br label %again
done:
  ret i32 %next
}

!0 = !{!"branch_weights", i32 1, i32 9}
!1 = !{!"branch_weights", i32 1, i32 2, i32 3, i32 4}
