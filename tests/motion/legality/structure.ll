; What the form of a function forbids.
declare void @unknown()
declare i32 @next(i32)
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @llvm.experimental.deoptimize.i32(...)
declare token @llvm.experimental.convergence.anchor()
declare i32 @__gxx_personality_v0(...)
declare i32 @__CxxFrameHandler3(...)

; A before C: yes
; A before D: user
; C before B: operand
; A before B: inside
; A-B before C: inside
; B-C before A: operand
; X before A: yes
; A-C before D: yes
; D before A: terminator
define i32 @values(i32 %x) {
  %a = add i32 %x, 1 ; <A>
  %b = mul i32 %x, 3 ; <B>
  %c = xor i32 %a, %b ; <C>
  %idle = add i32 %x, 2 ; <X>
  ret i32 %c ; <D>
}

; P before R: phi
; A before P: before-phi
; S before R: static-alloca
; S before J: yes
; A before U: to-unreachable
; U before A: unreachable
; A-P before R: two-blocks
; A before R: yes
define void @blocks(i32 %x) {
entry:
  %slot = alloca i32 ; <S>
  %a = add i32 %x, 1 ; <A>
  br label %next ; <J>
next:
  %p = phi i32 [ 0, %entry ] ; <P>
  ret void ; <R>
dead:
  %u = add i32 %x, 1 ; <U>
  ret void
}

; A before R: after-tail-call
; A before C: yes
; C before B: tail-call
define i32 @tail(i32 %x) {
  %a = add i32 %x, 1 ; <A>
  %b = add i32 %x, 2 ; <B>
  %r = musttail call i32 @next(i32 %x) ; <C>
  ret i32 %r ; <R>
}

; A before R: after-tail-call
define i32 @deoptimizes(i32 %x) {
  %a = add i32 %x, 1 ; <A>
  %r = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"() ]
  ret i32 %r ; <R>
}

; T before R: token
define void @tokens() convergent {
  %t = call token @llvm.experimental.convergence.anchor() ; <T>
  %a = add i32 1, 1
  ret void ; <R>
}

; B before I: operand
; B before O: yes
; C before L: before-pad
; C before I: yes
; L before R: pad
define i32 @invokes(i32 %x) personality ptr @__gxx_personality_v0 {
entry:
  %v = invoke i32 @next(i32 %x) to label %ok unwind label %pad ; <I>
ok:
  br label %more ; <O>
more:
  %b = add i32 %v, 1 ; <B>
  ret i32 %b
pad:
  %e = landingpad { ptr, i32 } cleanup ; <L>
  %c = add i32 %x, 1 ; <C>
  ret i32 %c ; <R>
}

; A before H: yes
; B before H: thread
; H before I: yes
; C before R: thread
define void @funclets(i32 %x) personality ptr @__CxxFrameHandler3 {
entry:
  %a = add i32 %x, 1 ; <A>
  %b = call i32 @pure(i32 %x) ; <B>
  invoke void @unknown() to label %done unwind label %dispatch ; <I>
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  %h = add i32 %x, 2 ; <H>
  %c = call i32 @pure(i32 %x) [ "funclet"(token %pad) ] ; <C>
  catchret from %pad to label %after
after:
  ret void ; <R>
done:
  ret void
}

; A before B: operand
; A before C: yes
define i32 @callbr_result_on_an_indirect_edge() {
entry:
  br label %head
head:
  %z = add i32 0, 0 ; <B>
  %r = callbr i32 asm "", "=r,!i"() to label %head [label %out]
out:
  %u = add i32 %r, 1 ; <A>
  %w = add i32 1, 1
  ret i32 %u ; <C>
}
