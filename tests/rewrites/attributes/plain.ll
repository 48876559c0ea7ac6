; Function attributes go before `section`, and an unnamed parameter takes them too.
;--- before.ll
@table = global [4 x i64] zeroinitializer, align 32

define ptr @f(ptr noundef %p, ptr) unnamed_addr section "hot" {
  store i32 0, ptr %p, align 4
  ret ptr @table
}
;--- after.ll
@table = global [4 x i64] zeroinitializer, align 32

define align 32 dereferenceable(32) ptr @f(ptr noundef captures(none) writeonly align 4 dereferenceable(4) %p, ptr captures(none) readnone) unnamed_addr nofree nosync nounwind willreturn norecurse memory(argmem: write) section "hot" {
  store i32 0, ptr %p, align 4
  ret ptr @table
}
