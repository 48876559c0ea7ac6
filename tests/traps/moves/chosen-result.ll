; With `nsz`, each run may give another sign of zero, so the turns of a loop could disagree.
declare i1 @use(float, float, float)

; MOVE @f A T no -- one choice for all turns
; MOVE @f B T no -- the same
; MOVE @f C T yes -- without the flag there is no choice
define void @f(float %x, float %y, i1 %c) {
entry:
  %negated = fneg nsz float %x ; <A>
  %picked = select fast i1 %c, float %x, float %y ; <B>
  %exact = fneg float %x ; <C>
  br label %loop
loop:
  %again = call i1 @use(float %negated, float %picked, float %exact) ; <T>
  br i1 %again, label %loop, label %out
out:
  ret void
}
