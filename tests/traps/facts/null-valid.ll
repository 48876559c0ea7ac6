; Address 0 is an ordinary one in these functions.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @free(ptr)

@kept = global ptr null

; FACT @cleared memory write, inaccessiblemem: none -- the first bytes are written
define void @cleared() null_pointer_is_valid {
  call void @llvm.memset.p0.i64(ptr null, i8 0, i64 4, i1 false)
  ret void
}

; FACT @offset memory write, inaccessiblemem: none -- and here the next
define void @offset() {
  store i32 0, ptr addrspace(256) getelementptr (i8, ptr addrspace(256) null, i64 4)
  ret void
}

; FACT @goes_on nofree no -- the store is defined, so the call is reached
define void @goes_on(ptr %p) null_pointer_is_valid {
  store i32 0, ptr null
  call void @free(ptr %p)
  ret void
}

; FACT @two_nulls nofree no -- the null of another space need not be this one
define void @two_nulls(ptr %p) {
entry:
  %cast = addrspacecast ptr addrspace(3) null to ptr
  %same = icmp eq ptr %cast, null
  br i1 %same, label %no, label %yes
yes:
  call void @free(ptr %p)
  ret void
no:
  ret void
}
