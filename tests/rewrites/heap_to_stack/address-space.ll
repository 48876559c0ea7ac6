; Allocas live in the layout's address space.
;--- before.ll
target datalayout = "A5"
target triple = "amdgcn-amd-amdhsa"
declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)

define void @f() {
  %1 = call align 8 ptr @__kmpc_alloc_shared(i64 4)
  store i32 1, ptr %1
  call void @__kmpc_free_shared(ptr %1, i64 4)
  ret void
}
;--- after.ll
target datalayout = "A5"
target triple = "amdgcn-amd-amdhsa"
declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)

define void @f() {
  %1 = alloca i8, i64 4, align 16, addrspace(5)
  %2 = addrspacecast ptr addrspace(5) %1 to ptr
  store i32 1, ptr %2
  ret void
}
