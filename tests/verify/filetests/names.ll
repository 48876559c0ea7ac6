; RUN: split-file
;--- undefined-once
define i32 @f(i32 %count) {
  %a = add i32 %cuont, 1 ; error undefined-local: Did you mean `%count`?
  %b = add i32 %cuont, %a
  br label %nowhere ; error undefined-local: Label `%nowhere`
}
;--- global-once
define void @f() {
  call void @missing() ; error undefined-symbol: Global `@missing`
  ret void
}
define void @g() {
  call void @missing()
  ret void
}
;--- other-symbols
@a = global %T zeroinitializer ; error undefined-symbol: Type `%T`
@b = global i8 0, comdat($c) ; error undefined-symbol: Comdat `$c`
!0 = !{!7} ; error undefined-symbol: Metadata `!7`
;--- not-references
!0 = !{!"!7"} ; nor is !8
declare void @f() #3 ; warning undefined-symbol: Attribute group `#3`
define i32 @g() {
  %n = call i32 @llvm.ctpop.i32(i32 1)
  ret i32 %n
}
;--- redefinitions
@g = global i8 0
declare void @"g"() ; error redefinition: `@g`
!0 = !{}
!0 = !{} ; error redefinition: `!0`
define void @f(i32 %a) {
  %a = add i32 1, 1 ; error redefinition: `%a`
  ret void
}
;--- numbers-fall
define i32 @f() {
  %2 = add i32 1, 1
  %1 = add i32 1, 1 ; error numbering: above `%2`
  ret i32 %1
}
@3 = global i8 0
@2 = global i8 0 ; error global-numbering: above `@3`
;--- number-of-the-entry-block
define i32 @f(i32) {
  %1 = add i32 %0, 1 ; error numbering: above `%1`
  ret i32 %1
}
;--- numbers-skip
@5 = global i8 0
@"" = global i8 0
define ptr @f(i32) {
  add i32 %0, 1
  %9 = add i32 %2, 1
  %"3" = add i32 %9, 1
  ret ptr @6
}
;--- named-void
define void @f(ptr %p) {
  %s = store i8 0, ptr %p ; error named-void: `store`
  ret void
}
;--- block-addresses
@a = global ptr blockaddress(@f, %next)
@b = global ptr blockaddress(@f, %entry) ; error block-address: entry block
@c = global ptr blockaddress(@f, %gone) ; error block-address: no block `%gone`
define void @f() {
entry:
  br label %next
next:
  ret void
}
