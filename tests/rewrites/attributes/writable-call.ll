; Beside a call's `writable`, the callee's `dereferenceable` would say that the bytes are stored back on entry.
;--- before.ll
define void @reads(ptr captures(none) readonly %p, ptr captures(none) readonly %q) nofree nosync nounwind willreturn norecurse memory(argmem: read) {
  %v = load i8, ptr %p
  %w = load i8, ptr %q
  ret void
}

define weak void @caller(ptr %p) {
  call void @reads(ptr writable %p, ptr %p)
  ret void
}
;--- after.ll
define void @reads(ptr captures(none) readonly noundef nonnull %p, ptr captures(none) readonly dereferenceable(1) %q) nofree nosync nounwind willreturn norecurse memory(argmem: read) {
  %v = load i8, ptr %p
  %w = load i8, ptr %q
  ret void
}

define weak void @caller(ptr %p) {
  call void @reads(ptr writable %p, ptr %p)
  ret void
}
