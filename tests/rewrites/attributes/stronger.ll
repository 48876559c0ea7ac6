; A stronger attribute takes the place of a weaker one.
;--- before.ll
define i64 @f(ptr align 2 captures(address) noundef %p) memory(read) nounwind {
  %v = load i64, ptr %p, align 8
  ret i64 %v
}
;--- after.ll
define i64 @f(ptr noundef captures(none) readonly align 8 dereferenceable(8) %p) nounwind nofree nosync willreturn norecurse memory(argmem: read) {
  %v = load i64, ptr %p, align 8
  ret i64 %v
}
