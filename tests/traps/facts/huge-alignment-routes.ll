; Other ways to ask for a multiple of 1 GiB.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare ptr @_ZnwmSt11align_val_t(i64, i64)
declare void @_ZdlPvSt11align_val_t(ptr, i64)
declare ptr @malloc(i64)
declare ptr @get(i64, i64 allocalign) allockind("alloc,uninitialized,aligned") allocsize(0) "alloc-family"="own"

; HEAP @f %new no -- an argument of `new`
; HEAP @f %result no -- an attribute of the result
; HEAP @f %own no -- `allocalign`
define void @f() {
  %new = call ptr @_ZnwmSt11align_val_t(i64 32, i64 1073741824)
  call void @_ZdlPvSt11align_val_t(ptr %new, i64 1073741824)
  %result = call align 1073741824 ptr @malloc(i64 8)
  %own = call ptr @get(i64 8, i64 1073741824)
  ret void
}
