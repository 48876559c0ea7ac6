; A group with one user is edited where it stands, and one that would be left empty is no longer named.
;--- before.ll
define void @f() #0 {
  ret void
}

define void @g() #1 {
  ret void
}

attributes #0 = { memory(read) noinline }
attributes #1 = { memory(read) }
;--- after.ll
define void @f() #0 nofree nosync nounwind willreturn norecurse memory(none) {
  ret void
}

define void @g() nofree nosync nounwind willreturn norecurse memory(none) {
  ret void
}

attributes #0 = { noinline }
attributes #1 = { memory(read) }
