; RUN: split-file
;--- terminators
define void @f() {
entry:
  %a = add i32 1, 1 ; error missing-terminator: found `add`
empty: ; error missing-terminator: found nothing
last:
  ret void
}
;--- after-a-terminator
define void @f() {
  ret void
  ret void ; warning after-terminator: new block
}
;--- entry
define void @f() {
entry:
  br label %entry ; error entry-block: `%entry`
}
;--- cases
define void @f(i8 %n) {
  switch i8 %n, label %end [
    i8 255, label %end
    i8 -1, label %end ; error duplicate-case: `-1`
  ]
end:
  ret void
}
;--- phis
define void @f(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %a = phi i8 [ 0, %entry ] ; error phi: no entry for `%side`
  %same.mistake = phi i8 [ 1, %entry ]
  %b = phi i8 [ 0, %entry ], [ 0, %join ] ; error phi: expected an entry for `%side`
  %c2 = add i8 %a, 1
  %d = phi i8 [ 0, %entry ], [ 0, %side ] ; error phi: top of its block
  ret void
}
;--- two-edges
define void @f(i1 %c) {
entry:
  br i1 %c, label %join, label %join
join:
  %a = phi i8 [ 0, %entry ], [ 1, %entry ] ; error phi: two different values
  %b = phi i8 [ 0, %entry ] ; error phi: 2 edges
  ret void
}
;--- two-spellings
define void @f(i1 %c) {
entry:
  br i1 %c, label %join, label %join
join:
  %a = phi i8 [ 255, %entry ], [ -1, %entry ]
  ret void
}
;--- dominance
define i8 @f(i1 %c) {
entry:
  %early = add i8 %late, 1 ; error dominance: before its definition
  %late = add i8 1, 1
  %self = add i8 %self, 1 ; error dominance: its own definition
  br i1 %c, label %side, label %join
side:
  %x = add i8 1, 1
  %y = add i8 1, 1
  br label %join
join:
  %ok = phi i8 [ 0, %entry ], [ %x, %side ]
  %p = phi i8 [ %y, %entry ], [ 0, %side ] ; error dominance: `%y` does not dominate
  ret i8 %x ; error dominance: does not pass through `%side`
}
;--- unreachable
define i8 @f() {
  ret i8 0
dead:
  %self = add i8 %self, %late
  %late = add i8 1, 1
  ret i8 %self
}
;--- invoke
define i8 @f() personality ptr null {
entry:
  %r = invoke i8 @f() to label %done unwind label %pad
pad:
  landingpad i8 cleanup
  br label %done
done:
  %ok = phi i8 [ %r, %entry ], [ 0, %pad ]
  ret i8 %r ; error dominance: returned normally
}
;--- pads
define void @f() {
  invoke void @f() to label %pad unwind label %pad ; error exception-handling: only unwinding
pad:
  landingpad i8 cleanup ; error exception-handling: `personality`
  invoke void @f() to label %done unwind label %done ; error exception-handling: to start with `landingpad`
done:
  cleanupret from none unwind to caller ; error exception-handling: a token of `cleanuppad`
}
;--- funclets
define void @f() personality ptr null {
  invoke void @f() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %catch = catchpad within %switch []
  catchret from %catch to label %done
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
done:
  ret void
}
