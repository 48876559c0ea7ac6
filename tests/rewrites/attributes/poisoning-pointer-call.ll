; A call through a pointer gets its callee's `noundef` once LLVM finds the callee, and its poison is then undefined.
;--- before.ll
@table = global [2 x ptr] [ptr @taken, ptr @other_type]

define i32 @taken() nofree nosync nounwind willreturn norecurse memory(none) {
  ret i32 100
}

define i64 @other_type() nofree nosync nounwind willreturn norecurse memory(none) {
  ret i64 100
}

define i32 @not_taken() nofree nosync nounwind willreturn norecurse memory(none) {
  ret i32 100
}

define i32 @other_signature() nofree nosync nounwind willreturn norecurse memory(none) {
  ret i32 100
}

define weak void @by_name() {
  %a = call range(i32 0, 10) i32 (...) @other_signature()
  ret void
}

define linkonce_odr void @caller(ptr %f) {
  %a = call range(i32 0, 10) i32 %f()
  %b = call i64 %f()
  ret void
}
;--- after.ll
@table = global [2 x ptr] [ptr @taken, ptr @other_type]

define i32 @taken() nofree nosync nounwind willreturn norecurse memory(none) {
  ret i32 100
}

define noundef i64 @other_type() nofree nosync nounwind willreturn norecurse memory(none) {
  ret i64 100
}

define noundef i32 @not_taken() nofree nosync nounwind willreturn norecurse memory(none) {
  ret i32 100
}

define i32 @other_signature() nofree nosync nounwind willreturn norecurse memory(none) {
  ret i32 100
}

define weak void @by_name() {
  %a = call range(i32 0, 10) i32 (...) @other_signature()
  ret void
}

define linkonce_odr void @caller(ptr %f) {
  %a = call range(i32 0, 10) i32 %f()
  %b = call i64 %f()
  ret void
}
