; The allocator gives whole pages. Each intrinsic counts on 64 bytes of that, though no attribute says so.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare noalias ptr @page_get(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pages"
declare void @page_put(ptr allocptr) allockind("free") "alloc-family"="pages"
declare void @llvm.vp.store.v16i32.p0(<16 x i32>, ptr, <16 x i1>, i32)
declare void @llvm.masked.store.v16i32.p0(<16 x i32>, ptr, i32, <16 x i1>)

; SLOT @by_type %m 64 -- without `align`, it is the vector's
define void @by_type(<16 x i1> %mask) {
  %m = call ptr @page_get(i64 64)
  call void @llvm.vp.store.v16i32.p0(<16 x i32> zeroinitializer, ptr %m, <16 x i1> %mask, i32 16)
  call void @page_put(ptr %m)
  ret void
}

; SLOT @by_operand %m 64 -- before LLVM 22, it is an operand
define void @by_operand(<16 x i1> %mask) {
  %m = call ptr @page_get(i64 64)
  call void @llvm.masked.store.v16i32.p0(<16 x i32> zeroinitializer, ptr %m, i32 64, <16 x i1> %mask)
  call void @page_put(ptr %m)
  ret void
}
