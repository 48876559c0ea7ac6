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

declare ptr @carve(ptr, i64) allockind("alloc,uninitialized") allocsize(1) "alloc-family"="arena"
declare ptr @malloc(i64)

; MOVE @restored A B no -- the object may lie in %pool, which the restore releases
define i8 @restored(i64 %n) {
  %top = call ptr @llvm.stacksave.p0()
  %pool = alloca i8, i64 %n
  %object = call ptr @carve(ptr %pool, i64 1)
  %v = load i8, ptr %object ; <A>
  call void @llvm.stackrestore.p0(ptr %top)
  ret i8 %v ; <B>
}

; MOVE @on_the_heap A B yes -- malloc's block is no part of a slot
define i8 @on_the_heap(i64 %n) {
  %top = call ptr @llvm.stacksave.p0()
  %pool = alloca i8, i64 %n
  %object = call ptr @malloc(i64 1)
  %v = load i8, ptr %object ; <A>
  call void @llvm.stackrestore.p0(ptr %top)
  ret i8 %v ; <B>
}
