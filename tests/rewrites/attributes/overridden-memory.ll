; What a group overrides would count again once the group has lost its own `memory`.
;--- before.ll
@g = global i32 0

define void @beside() nofree nosync nounwind willreturn norecurse readonly #0 {
  store i32 1, ptr @g
  ret void
}

define void @earlier() nofree nosync nounwind willreturn norecurse #1 #0 {
  store i32 1, ptr @g
  ret void
}

attributes #0 = { memory(readwrite) }
attributes #1 = { readnone }
;--- after.ll
@g = global i32 0

define void @beside() nofree nosync nounwind willreturn norecurse memory(write, inaccessiblemem: none) {
  store i32 1, ptr @g
  ret void
}

define void @earlier() nofree nosync nounwind willreturn norecurse memory(write, inaccessiblemem: none) {
  store i32 1, ptr @g
  ret void
}

attributes #0 = { memory(readwrite) }
attributes #1 = { readnone }
