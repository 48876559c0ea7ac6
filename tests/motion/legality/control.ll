; Branches, loops, and calls that do not come back.
@a = global i32 0
@b = global i32 0

declare void @unknown()
declare void @take(i32)
declare void @may_hang() nounwind memory(none)
declare void @may_throw() willreturn memory(none)
declare i32 @pure(i32) nounwind willreturn memory(none)
declare void @llvm.lifetime.start.p0(ptr)

; A before J: yes
; A before L: fewer-paths
; R before E: more-paths
; R before L: other-path
; K before E: yes
; V before L: yes
; V before R: user
; I before L: yes
; K before R: other-path
; W before E: memory
define void @diamond(i1 %c, i32 %x) {
entry:
  store i32 1, ptr @a ; <A>
  %v = call i32 @pure(i32 %x) ; <V>
  br i1 %c, label %left, label %right ; <E>
left:
  %used = add i32 %v, 1 ; <L>
  br label %join
right:
  store i32 2, ptr @b ; <R>
  %idle = add i32 %x, 1 ; <I>
  br label %join
join:
  %w = load i32, ptr @b ; <W>
  %j = add i32 %x, 2 ; <J>
  %k = udiv i32 1, %x ; <K>
  ret void
}

; A before L: yes
; A before J: user
define i32 @phi_use(i1 %c, i32 %x) {
entry:
  %v = add i32 %x, 1 ; <A>
  br i1 %c, label %left, label %join
left:
  br label %join ; <L>
join:
  %r = phi i32 [ %v, %left ], [ 0, %entry ]
  ret i32 %r ; <J>
}

; Q before E: yes
; L before E: memory
; F before E: less-often
; P before S: yes
; G before S: more-often
; U before S: more-often
define void @loop(i32 %x, i1 %c) {
entry:
  %p = add i32 %x, 1 ; <P>
  %g = freeze i32 %x ; <G>
  %u = load atomic i32, ptr @b unordered, align 4 ; <U>
  br label %body ; <E>
body:
  %q = udiv i32 1, %x ; <Q>
  %l = load i32, ptr @a ; <L>
  %f = freeze i32 %x ; <F>
  call void @take(i32 %q) ; <S>
  br i1 %c, label %body, label %done
done:
  ret void
}

; S before E: less-often
; S before D: less-often
; L before D: yes
; O before S: more-often
; T before S: more-often
; O before D: endless
; T before E: endless
define i32 @effects_and_loops(i1 %c, ptr noalias %p, ptr noalias %q, ptr noalias %r) {
entry:
  store i32 0, ptr %p ; <O>
  br label %body ; <E>
body:
  store i32 1, ptr @a ; <S>
  %l = load i32, ptr %q ; <L>
  br i1 %c, label %body, label %done
done:
  %idle = add i32 0, 0 ; <D>
  store i32 0, ptr %r ; <T>
  ret i32 %l
}

; A before D: yes
; Q before E: yes
define void @counted(i32 %n, i32 %x) {
entry:
  store i32 1, ptr @a ; <A>
  br label %body ; <E>
body:
  %i = phi i32 [ 0, %entry ], [ %j, %body ]
  %j = add nuw i32 %i, 1
  %more = icmp ult i32 %j, 10
  br i1 %more, label %body, label %done
done:
  %q = udiv i32 1, %x ; <Q>
  ret void ; <D>
}

; A before D: yes
define void @must_progress(i1 noundef %c) mustprogress {
entry:
  store i32 1, ptr @a ; <A>
  br label %wait
wait:
  br i1 %c, label %wait, label %middle
middle:
  ret void ; <D>
}

; The loop is undefined unless it ends, and the call may be what keeps it from starting.
; H before D: endless
define void @guarded_loop(i1 noundef %c) mustprogress {
entry:
  call void @may_hang() ; <H>
  br label %wait
wait:
  br i1 %c, label %wait, label %middle
middle:
  ret void ; <D>
}

; Q before E: endless
; P before E: yes
define void @irreducible(i1 %c, i32 %x) mustprogress {
entry:
  br i1 %c, label %one, label %two ; <E>
one:
  br i1 %c, label %two, label %done
two:
  br i1 %c, label %one, label %done
done:
  %q = udiv i32 1, %x ; <Q>
  %p = add i32 %x, 1 ; <P>
  ret void
}

; A before D: yes
define void @promised(i1 %c) willreturn {
entry:
  store i32 1, ptr @a ; <A>
  br label %loop
loop:
  store i32 1, ptr @b
  br i1 %c, label %loop, label %done
done:
  ret void ; <D>
}

; A before B: yes
; B before C: yes
define void @for_ever(i1 %c, i32 %x) {
entry:
  br label %top
top:
  store i32 1, ptr @a ; <A>
  br i1 %c, label %side, label %bottom ; <C>
side:
  br label %bottom
bottom:
  store i32 1, ptr @b ; <B>
  br label %top
}

; A before B: fewer-paths
; B before C: more-often
define void @skipped_on_some_turns(i1 %c) {
entry:
  br label %top
top:
  store i32 1, ptr @a ; <A>
  br i1 %c, label %top, label %bottom ; <C>
bottom:
  store i32 1, ptr @b ; <B>
  br label %top
}

; S before Q: skipped
; T before S: skipped
; Q before T: guards
; T before R: guards
; T before Q: yes
; L before S: yes
; L before R: yes
; H before Q: yes
define void @stopping(ptr noalias %p, i32 %x) {
  store i32 1, ptr @a ; <S>
  call void @may_throw() ; <T>
  %l = load i32, ptr @b ; <L>
  %q = udiv i32 1, %x ; <Q>
  call void @may_hang() ; <H>
  ret void ; <R>
}

; A before R: yes
; B before C: yes
; M before C: yes
; D before C: guards
define void @private_stores() {
  %one = alloca i32
  %two = alloca i32
  %marked = alloca i32
  %dead = alloca i32
  call void @llvm.lifetime.start.p0(ptr %marked)
  store i32 1, ptr %one ; <A>
  call void @unknown() ; <C>
  store i32 1, ptr %two ; <B>
  store i32 1, ptr %marked ; <M>
  store i32 1, ptr %dead ; <D>
  call void @llvm.lifetime.start.p0(ptr %dead)
  ret void ; <R>
}

; A branch on poison is undefined, so the call may be what protects it.
; A before B: yes
; A before C: guards
define void @above_a_branch(i1 noundef %sure, i1 %unsure) {
entry:
  call void @unknown() ; <A>
  br i1 %sure, label %one, label %middle
one:
  br label %middle
middle:
  br i1 %unsure, label %two, label %last ; <B>
two:
  br label %last
last:
  ret void ; <C>
}
