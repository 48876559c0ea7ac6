; REFUSED: already says
; The pointer is captured by the return only, which `nocapture` cannot say.
define i8* @f(i8* nofree readnone %p) nofree nosync nounwind willreturn norecurse readnone {
  ret i8* %p
}
