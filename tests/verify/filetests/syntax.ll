; RUN: split-file
;--- every-error-at-once
define i32 @f(i32 %a) {
  %b = addd i32 %a, 1 ; error syntax: Did you mean `add`?
  %c = add i32 %b 1 ; error syntax: found `1`
  %d = add exact i32 %c, 1 ; error misplaced-word: `exact`
  %e = add i64 %d, 1 ; error type-mismatch: `%d`
  ret i32 %c
}
;--- a-missing-brace-costs-one-function
define void @f() {
  ret void ; error syntax: Expected `}`
define void @g() {
  call void @f()
  ret void
}
;--- newer-words
declare void @f(ptr nocaptrue) ; warning unknown-word: Did you mean `nocapture`?
;--- arguments
declare void @f() memory(sometimes) ; error attribute-argument: `memory(
;--- any-layout
define i1@f(i32%a){%b=add i32%a,1 br label%"a b""a b":ret i1true}
define
void @g(
) { ret void add nuw nsw i32 1, /* } */ 1 ; warning after-terminator: new block
  ret void }
