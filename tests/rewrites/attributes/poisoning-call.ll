; With `noundef` on the callee, a call that made poison of the result would be undefined.
;--- before.ll
define i32 @out_of_range() nofree nosync nounwind willreturn norecurse memory(none) {
  ret i32 100
}

define i32 @already_undefined() nofree nosync nounwind willreturn norecurse memory(none) {
  ret i32 100
}

define float @not_a_number() nofree nosync nounwind willreturn norecurse memory(none) {
  ret float 0x7FF8000000000000
}

define nonnull ptr @met() nofree nosync nounwind willreturn norecurse memory(none) {
  ret ptr @met
}

define void @caller() nofree nosync nounwind willreturn norecurse memory(none) {
  %a = call range(i32 0, 10) i32 @out_of_range()
  %b = call noundef range(i32 0, 200) i32 @already_undefined()
  %c = call nnan float @not_a_number()
  %d = call nonnull ptr @met()
  ret void
}
;--- after.ll
define i32 @out_of_range() nofree nosync nounwind willreturn norecurse memory(none) {
  ret i32 100
}

define noundef i32 @already_undefined() nofree nosync nounwind willreturn norecurse memory(none) {
  ret i32 100
}

define float @not_a_number() nofree nosync nounwind willreturn norecurse memory(none) {
  ret float 0x7FF8000000000000
}

define nonnull noundef ptr @met() nofree nosync nounwind willreturn norecurse memory(none) {
  ret ptr @met
}

define void @caller() nofree nosync nounwind willreturn norecurse memory(none) {
  %a = call range(i32 0, 10) i32 @out_of_range()
  %b = call noundef range(i32 0, 200) i32 @already_undefined()
  %c = call nnan float @not_a_number()
  %d = call nonnull ptr @met()
  ret void
}
