; A group overrides what is written beside it, so @f and @g get a copy without `memory`. @h keeps the group.
;--- before.ll
declare void @h() #0

define void @f() #0 {
  ret void
}

define void @g() #0 {
  ret void
}

attributes #0 = { noinline memory(read) "key"="a #1 value" }
;--- after.ll
declare void @h() #0

define void @f() #1 nofree nosync nounwind willreturn norecurse memory(none) {
  ret void
}

define void @g() #1 nofree nosync nounwind willreturn norecurse memory(none) {
  ret void
}

attributes #0 = { noinline memory(read) "key"="a #1 value" }
attributes #1 = { noinline "key"="a #1 value" }
