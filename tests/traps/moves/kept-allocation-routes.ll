; Other allocators whose result is not noalias, so that something else may point to it.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@newest = external global ptr

declare ptr @pool_get(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool"
declare ptr @_Znam(i64) nobuiltin
declare void @clear_newest() nounwind willreturn nosync

; MOVE @by_attributes B A no -- `allockind` does not say that the pool keeps no copy
define i32 @by_attributes() {
  %object = call ptr @pool_get(i64 4)
  %copy = load ptr, ptr @newest
  store i32 1, ptr %object
  store i32 0, ptr %copy ; <A>
  %v = load i32, ptr %object ; <B>
  ret i32 %v
}

define internal ptr @make() {
  %object = call ptr @_Znam(i64 4) builtin
  ret ptr %object
}

; MOVE @by_wrapper B A no -- the wrapper's result is no fresher than its allocator's
define i32 @by_wrapper() {
  %object = call ptr @make()
  store i32 1, ptr %object
  call void @clear_newest() ; <A>
  %v = load i32, ptr %object ; <B>
  ret i32 %v
}
