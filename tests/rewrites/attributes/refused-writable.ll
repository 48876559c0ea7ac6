; REFUSED: `readnone`
define void @f(ptr writable captures(none) nofree %p) nofree nosync nounwind willreturn norecurse {
  ret void
}
