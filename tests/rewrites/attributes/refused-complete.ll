; REFUSED: already says
define void @f() #0 {
  ret void
}

attributes #0 = { nofree nosync nounwind willreturn norecurse memory(none) }
