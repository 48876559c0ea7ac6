; In a caller without `null_pointer_is_valid`, LLVM takes the callee's `dereferenceable` for `nonnull`.
;--- before.ll
define void @peek(ptr captures(none) readonly %p, ptr captures(none) readonly nonnull %q, ptr addrspace(1) captures(none) readonly %r) null_pointer_is_valid nofree nosync nounwind willreturn norecurse memory(argmem: read) {
  %u = load i8, ptr %p
  %v = load i8, ptr %q
  %w = load i8, ptr addrspace(1) %r
  ret void
}
;--- after.ll
define void @peek(ptr captures(none) readonly noundef %p, ptr captures(none) readonly nonnull dereferenceable(1) %q, ptr addrspace(1) captures(none) readonly dereferenceable(1) %r) null_pointer_is_valid nofree nosync nounwind willreturn norecurse memory(argmem: read) {
  %u = load i8, ptr %p
  %v = load i8, ptr %q
  %w = load i8, ptr addrspace(1) %r
  ret void
}
