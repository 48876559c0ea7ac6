; RUN: split-file
;--- one-error-a-name
define i64 @f(i32 %a) {
  %b = add i64 %a, 1 ; error type-mismatch: Expected `i64`, found `%a`, which is `i32`
  %c = mul i64 %a, %b
  ret i32 0 ; error type-mismatch: which `@f` returns
}
;--- a-wrong-type-does-not-spread
define i32 @f(i32 %a) {
  %b = add i64 %a, 1 ; error type-mismatch: `%a`
  ret i32 %b
}
;--- operands
define void @f(float %x, i32 %n, <2 x i32> %v) {
  %a = add float %x, %x ; error operand-type: an integer
  %no.cascade = add i32 %a, 1
  %b = fadd i32 %n, 1 ; error operand-type: a float
  %c = load i8, i32 %n ; error operand-type: a pointer
  %d = select i1 true, i32 1, i64 1 ; error operand-type: like the operand before
  %e = insertelement <2 x i32> %v, i8 1, i32 0 ; error operand-type: `i32`
  %f = shufflevector <2 x i32> %v, <2 x i32> %v, <1 x i32> <i32 4> ; error invalid-index: below 4
  %g = select fast i1 true, i32 1, i32 2 ; error misplaced-word: `fast`
  ret void
}
;--- casts
define void @f(ptr %p) {
  %a = trunc i8 1 to i8 ; error invalid-cast: narrower
  %b = bitcast ptr %p to i64 ; error invalid-cast: `ptrtoint`
  %c = bitcast i32 1 to double ; error invalid-cast: sizes differ
  %d = zext <2 x i8> poison to i32 ; error invalid-cast: number of elements
  %e = addrspacecast ptr %p to ptr ; error invalid-cast: must differ
  ret void
}
;--- good-casts
define void @f(ptr %p, i8* %old) {
  %a = bitcast <2 x i16> poison to float
  %b = bitcast ptr %p to <1 x ptr>
  %c = bitcast i8* %old to i32*
  %d = shufflevector <2 x i32> poison, <2 x i32> poison, <1 x i32> <i32 3>
  ret void
}
;--- indices
%S = type { i8, [2 x i8] }
%O = type opaque
define void @f(ptr %p, i32 %n) {
  %ok = getelementptr %S, ptr %p, i32 %n, i32 1, i32 %n
  %a = getelementptr %S, ptr %p, i32 0, i32 2 ; error invalid-index: below 2
  %b = getelementptr %S, ptr %p, i32 0, i64 1 ; error invalid-index: constant `i32`
  %c = getelementptr %S, ptr %p, i32 0, i32 %n ; error invalid-index: found `%n`
  %d = getelementptr i8, ptr %p, i32 0, i32 0 ; error invalid-index: one too many
  %e = extractvalue %S poison, 1, 2 ; error invalid-index: no member at 1, 2
  %f = alloca %O ; error invalid-type: with a size
  ret void
}
;--- invalid-types
@a = external global <0 x i8> ; error invalid-type: 1 to
@b = external global [1 x label] ; error invalid-type: cannot hold `label`
declare void @f(token) ; error invalid-type: Only an intrinsic
;--- other-spellings
target datalayout = "A5"
%Int = type i32
%Pair = type <2 x %Int>
%Getter = type i32 ()
declare i32 @get()
define <2 x i1> @f(%Pair %a, <2 x i32> %b) {
  %slot = alloca %Int, addrspace("A")
  %n = call %Getter @get()
  store %Int %n, ptr addrspace(5) %slot
  %c = icmp eq %Pair %a, %b
  ret <2 x i1> %c
}
;--- constants
@a = global float 0x3FB999999999999A ; error invalid-constant: `0x3FB99999A0000000`
@b = global ptr 0 ; error type-mismatch: the integer `0`
@c = global [2 x i8] c"abc" ; error type-mismatch: `[3 x i8]`
@d = global [2 x i8] [i8 1] ; error type-mismatch: 2 elements
@e = global { i8 } { i16 1 } ; error type-mismatch: found `i16`
@f = global ptr addrspace(1) @a ; error type-mismatch: which is `ptr`
@g = global i32 ptrtoint (ptr @a to i64) ; error type-mismatch: gives `i64`
@h = global fp128 0x3FF0000000000000 ; error invalid-constant: `0xL...`
@i = global ptr %x ; error invalid-constant: the local `%x`
;--- good-constants
@a = global float 0.5
@b = global half 0x3FF0000000000000
@c = global [3 x i8] c"é\00"
@d = global i8 256
@e = global <2 x i8> splat (i8 1)
;--- atomics
define void @f(ptr %p) {
  %ok = load atomic i32, ptr %p acquire, align 4
  %a = load i32, ptr %p, align 3 ; error alignment: power of two
  %b = load atomic i32, ptr %p release, align 4 ; error atomic: `release`
  %c = load atomic i32, ptr %p acquire ; error atomic: explicit `align`
  %d = atomicrmw fadd ptr %p, i32 1 seq_cst ; error atomic: a float
  %e = cmpxchg ptr %p, i24 0, i24 1 seq_cst seq_cst ; error atomic: power of two
  ret void
}
;--- one-mistake-in-a-cycle
define void @increment(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1 ; error type-mismatch: found `%i`
  %more = icmp slt i32 %next, %n
  br label %loop
}
define void @second_step() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %twice = shl i32 %i, 1
  %next = add i64 %twice, 1 ; error type-mismatch: found `%twice`
  br label %loop
}
define void @phi(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ] ; error type-mismatch: found `%next`
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  br label %loop
}
define void @two_phis() {
entry:
  br label %loop
loop:
  %a = phi i64 [ 0, %entry ], [ %b, %loop ]
  %b = phi i32 [ 0, %entry ], [ %a, %loop ] ; error type-mismatch: found `%a`
  br label %loop
}
;--- other-spellings-in-metadata
%Int = type i32
%Pointer = type ptr
!named = !{!0}
!0 = !{%Int 2, %Pointer null, <2 x %Int> <%Int 1, i32 2>}
;--- wrong-constant-of-another-spelling
%Int = type i32
!named = !{!0}
!0 = !{%Int null} ; error type-mismatch: Expected `i32`
