; The bits of a pointer in address space 1 may change during any call, and no new run may look at them.
target datalayout = "e-ni:1"

declare ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1), i64)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
declare void @collect() nounwind willreturn

; MOVE @masked A T no -- the mask would apply to the earlier bits
; MOVE @masked B T yes -- an ordinary pointer keeps its bits
define void @masked(ptr addrspace(1) %p, ptr %q) {
  call void @collect() ; <T>
  %low = call ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1) %p, i64 -16) ; <A>
  %plain = call ptr @llvm.ptrmask.p0.i64(ptr %q, i64 -16) ; <B>
  ret void
}

; MOVE @guarded A T no -- the integer may be no valid pointer on the other path
; MOVE @guarded B T yes -- any integer is an ordinary pointer
define void @guarded(i64 %bits, i1 noundef %valid) {
entry:
  br i1 %valid, label %work, label %out ; <T>
work:
  %p = inttoptr i64 %bits to ptr addrspace(1) ; <A>
  %q = inttoptr i64 %bits to ptr ; <B>
  br label %out
out:
  ret void
}

define i64 @bits(ptr addrspace(1) %p) noinline {
  %bits = ptrtoint ptr addrspace(1) %p to i64
  ret i64 %bits
}

define i64 @plain_bits(ptr %p) noinline {
  %bits = ptrtoint ptr %p to i64
  ret i64 %bits
}

; MOVE @indirectly A T no -- the callee would see the earlier bits
; MOVE @indirectly B T no -- the cast would give the earlier address
; MOVE @indirectly C T yes -- an ordinary pointer keeps its bits
define void @indirectly(ptr addrspace(1) %p, ptr %q) {
  call void @collect() ; <T>
  %a = call i64 @bits(ptr addrspace(1) %p) ; <A>
  %b = addrspacecast ptr addrspace(1) %p to ptr ; <B>
  %c = call i64 @plain_bits(ptr %q) ; <C>
  ret void
}
