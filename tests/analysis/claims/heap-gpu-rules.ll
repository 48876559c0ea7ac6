; Heap to stack on AMDGPU, whose stack is address space 5, under a 128-byte limit. Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

@mailbox = addrspace(3) global ptr poison

declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)
declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") "alloc-family"="malloc"
declare noalias ptr addrspace(1) @global_alloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="global"
declare void @own_use(ptr captures(none) nofree) nofree nosync nounwind willreturn
declare void @share(ptr) nosync nounwind willreturn
declare void @team_barrier() convergent nounwind willreturn

; HEAP @spaces %flat yes -- the alloca goes in address space 5 and is cast
; HEAP @spaces %global no -- a pointer to global memory cannot point to the stack
define void @spaces() {
  %flat = call ptr @__kmpc_alloc_shared(i64 8)
  call void @own_use(ptr %flat)
  call void @__kmpc_free_shared(ptr %flat, i64 8)
  %global = call ptr addrspace(1) @global_alloc(i64 8)
  store i32 0, ptr addrspace(1) %global
  ret void
}

; HEAP @cast_field %m no -- a derived pointer is cast to shared memory
define void @cast_field() {
  %m = call ptr @__kmpc_alloc_shared(i64 8)
  %f = getelementptr i8, ptr %m, i64 4
  %s = addrspacecast ptr %f to ptr addrspace(3)
  store i32 0, ptr addrspace(3) %s
  call void @__kmpc_free_shared(ptr %m, i64 8)
  ret void
}

define void @writes_flat(ptr %p) {
  store i32 0, ptr %p
  ret void
}

define void @writes_global(ptr %p) {
  %g = addrspacecast ptr %p to ptr addrspace(1)
  store i32 0, ptr addrspace(1) %g
  ret void
}

; HEAP @to_callees %m yes -- the callee writes through the flat pointer
; HEAP @to_callees %n no -- the callee casts it to global memory
define void @to_callees() {
  %m = call ptr @malloc(i64 8)
  %n = call ptr @malloc(i64 8)
  call void @writes_flat(ptr %m)
  call void @writes_global(ptr %n)
  call void @free(ptr %m)
  call void @free(ptr %n)
  ret void
}

define void @writes_then_waits(ptr %p) convergent {
  store i32 0, ptr %p
  call void @team_barrier()
  ret void
}

define void @posts_then_waits(ptr %p) convergent {
  store ptr %p, ptr addrspace(3) @mailbox
  call void @team_barrier()
  ret void
}

; HEAP @to_waiting_callees %m yes -- the callee synchronises, but its body shows the pointer to no other thread
; HEAP @to_waiting_callees %n no -- the callee posts it first
define void @to_waiting_callees() convergent {
  %m = call ptr @malloc(i64 8)
  %n = call ptr @malloc(i64 8)
  call void @writes_then_waits(ptr %m)
  call void @posts_then_waits(ptr %n)
  call void @free(ptr %m)
  call void @free(ptr %n)
  ret void
}

; HEAP @always_freed %m no -- that the free must run is no argument on a GPU
define void @always_freed() {
  %m = call ptr @malloc(i64 8)
  call void @share(ptr %m)
  call void @free(ptr %m)
  ret void
}

; HEAP @in_slot %m yes -- a private slot in the stack's address space, and a null test
define void @in_slot() {
entry:
  %a = alloca ptr, addrspace(5)
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr addrspace(5) %a
  %z = icmp eq ptr %m, null
  br i1 %z, label %done, label %use
use:
  %x = load ptr, ptr addrspace(5) %a
  call void @own_use(ptr %x)
  call void @free(ptr %x)
  br label %done
done:
  ret void
}

; HEAP @in_cast_slot %m yes -- the slot is reached through a flat pointer, as clang writes it
define void @in_cast_slot() {
  %a = alloca ptr, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %a to ptr
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr %flat
  %x = load ptr, ptr %flat
  call void @own_use(ptr %x)
  call void @free(ptr %x)
  ret void
}

declare void @no_escape(ptr captures(none)) convergent nounwind
declare void @__kmpc_fork_call(ptr, i32, ptr, ...)

; HEAP @to_noescape %variable yes -- handing it to another thread would be a capture, and only its own scope frees it
; HEAP @to_noescape %m no -- the callee may free this one
; HEAP @to_noescape %unfreed no -- with no free of its own, it is no variable of this scope
define void @to_noescape() convergent {
  %variable = call ptr @__kmpc_alloc_shared(i64 4)
  %m = call ptr @malloc(i64 4)
  %unfreed = call ptr @__kmpc_alloc_shared(i64 4)
  call void @no_escape(ptr %variable)
  call void @no_escape(ptr %m)
  call void @no_escape(ptr %unfreed)
  call void @free(ptr %m)
  call void @__kmpc_free_shared(ptr %variable, i64 4)
  ret void
}

define void @frees_shared(ptr %p) nounwind {
  call void @__kmpc_free_shared(ptr %p, i64 4)
  call void @team_barrier()
  unreachable
}

; HEAP @freed_in_view %m no -- a callee is seen to free it
define void @freed_in_view(i1 %c) {
  %m = call ptr @__kmpc_alloc_shared(i64 4)
  br i1 %c, label %there, label %here
there:
  call void @frees_shared(ptr %m)
  unreachable
here:
  call void @__kmpc_free_shared(ptr %m, i64 4)
  ret void
}

; HEAP @recursive %variable yes -- the source has it on the stack
; HEAP @recursive %m no -- the source does not
define void @recursive(i1 %c) nounwind {
  %variable = call ptr @__kmpc_alloc_shared(i64 4)
  %m = call ptr @malloc(i64 4)
  br i1 %c, label %again, label %done
again:
  call void @recursive(i1 false)
  br label %done
done:
  call void @free(ptr %m)
  call void @__kmpc_free_shared(ptr %variable, i64 4)
  ret void
}

; HEAP @through_pointer %m yes -- both targets are known
; HEAP @through_pointer %n no -- a call that is not `convergent` does not count as one of a function that is
define void @through_pointer(i1 %c) convergent {
  %m = call ptr @malloc(i64 8)
  %n = call ptr @malloc(i64 8)
  %f = select i1 %c, ptr @writes_flat, ptr @writes_then_waits
  call void %f(ptr %m) convergent
  call void %f(ptr %n)
  ret void
}

define void @region(ptr %thread, ptr %bound, ptr %p) {
  store i32 0, ptr %p
  ret void
}

; HEAP @forks %m no -- the other threads use it
define void @forks() {
  %m = call ptr @malloc(i64 8)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @region, ptr %m)
  call void @free(ptr %m)
  ret void
}
