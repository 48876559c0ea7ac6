; A group's `readonly` would override `argmemonly` beside it, so the two are written together.
;--- before.ll
define void @f(i8* nocapture readonly dereferenceable(1) %p) #0 {
  %v = load i8, i8* %p
  ret void
}

attributes #0 = { nofree norecurse nosync nounwind readonly willreturn }
;--- after.ll
define void @f(i8* nocapture readonly dereferenceable(1) %p) #0 argmemonly readonly {
  %v = load i8, i8* %p
  ret void
}

attributes #0 = { nofree norecurse nosync nounwind willreturn }
