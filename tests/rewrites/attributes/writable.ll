; LLVM rejects `writable` beside `readonly`, and beside a `memory` that cannot write arguments.
;--- before.ll
define i32 @f(ptr writable dereferenceable(4) %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
;--- after.ll
define i32 @f(ptr writable dereferenceable(4) captures(none) align 4 %p) nofree nosync nounwind willreturn norecurse memory(argmem: readwrite) {
  %v = load i32, ptr %p
  ret i32 %v
}
