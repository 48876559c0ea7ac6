; Without noalias, a replacement of operator new may hand out a part of a pool that the caller can reach too.
@pool = external global [64 x i8]

declare ptr @_Znwm(i64) nobuiltin

; MOVE @global A B no -- the object may lie in @pool
define i8 @global() {
  %object = call ptr @_Znwm(i64 1) builtin
  store i8 1, ptr %object ; <B>
  %v = load i8, ptr @pool ; <A>
  ret i8 %v
}

define ptr @make() {
  %object = call ptr @_Znwm(i64 1) builtin
  ret ptr %object
}

; MOVE @parameter A B no -- the object may lie in %pool
define i8 @parameter(ptr %pool) {
  %object = call ptr @make()
  store i8 1, ptr %object ; <B>
  %v = load i8, ptr %pool ; <A>
  ret i8 %v
}

; MOVE @fresh A B yes -- noalias rules that out
define i8 @fresh() {
  %object = call noalias ptr @_Znwm(i64 1) builtin
  store i8 1, ptr %object ; <B>
  %v = load i8, ptr @pool ; <A>
  ret i8 %v
}
