; The allocator gives whole pages, and something other than an assume bundle says so.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare ptr @page_get(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pages"
declare void @take(ptr captures(none) nofree align 4096 noundef) nofree nosync
declare void @llvm.assume(i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @inside(ptr %p) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 4096) ]
  ret void
}

define void @formal(ptr align 4096 %p) {
  store i8 0, ptr %p
  ret void
}

; HEAP @f %declared no -- a parameter of a declaration
; HEAP @f %callee no -- a bundle in a callee
; HEAP @f %formal no -- a parameter of a definition
; HEAP @f %set no -- an argument of memset
; HEAP @f %tested no -- an assumed test of the address
; HEAP @f %atomic no -- an atomic operation
define void @f() {
  %declared = call ptr @page_get(i64 16)
  call void @take(ptr %declared)
  %callee = call ptr @page_get(i64 16)
  call void @inside(ptr %callee)
  %formal = call ptr @page_get(i64 16)
  call void @formal(ptr %formal)
  %set = call ptr @page_get(i64 16)
  call void @llvm.memset.p0.i64(ptr align 4096 %set, i8 0, i64 16, i1 false)
  %tested = call ptr @page_get(i64 16)
  %bits = ptrtoint ptr %tested to i64
  %low = and i64 %bits, 4095
  %zero = icmp eq i64 %low, 0
  call void @llvm.assume(i1 %zero)
  %atomic = call ptr @page_get(i64 16)
  %old = atomicrmw add ptr %atomic, i32 1 monotonic, align 4096
  ret void
}
