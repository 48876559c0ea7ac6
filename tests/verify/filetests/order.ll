; RUN: split-file
;--- late-triple
declare void @f()
target triple = "x86_64" ; error order: `target triple` must come before
;--- late-file-name
%T = type { i8 }
source_filename = "a.c" ; error order: `source_filename` must come before
;--- opening-in-any-order
target triple = "x86_64"
source_filename = "a.c"
target datalayout = "e"
;--- alias-below-its-use
@g = external global %T ; error order: `%T` is no struct
@h = external global %T
%T = type [2 x i32]
;--- alias-in-a-struct
%S = type { %"T" } ; error order: above its first use
%T = type i32
;--- alias-in-a-body
define void @f() {
  %x = alloca %0, align 4 ; error order: `%0` is no struct
  ret void
}
%0 = type i32
;--- a-value-of-the-same-name
define i32 @f(i32 %T) {
  ret i32 %T
}
%T = type i32
;--- structs-that-need-no-body
%S = type { %T }
@g = external global %T
@h = global [1 x %T] zeroinitializer
define %T @f(ptr byval(%T) %p) {
  %x = alloca %T, align 4
  %y = load %S, ptr %p, align 4
  %z = call %T @f(ptr byval(%T) %p)
  ret %T %z
}
%T = type { i32 }
;--- struct-without-a-size
%S = type { [2 x %T] }
define void @f() {
  %x = alloca %S ; error order: `%T` must be defined above this, since `alloca` needs its body
  ret void
}
%T = type { i32 }
;--- struct-indexed
@g = global ptr getelementptr (%T, ptr null, i32 1) ; error order: `getelementptr`
%T = type { i32 }
;--- struct-constant
@g = global [1 x %T] [%T { i32 1 }] ; error order: this constant
%T = type { i32 }
;--- struct-parameter
declare void @f(%T) ; warning order: LLVM 22 rejects this
%T = type { i32 }
;--- struct-between-functions
declare void @f()
%T = type { i32 }
@g = global %T { i32 1 }
