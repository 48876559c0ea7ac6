; REFUSED: already says
; Nothing is written, but `readnone` and `memory(none)` would clash with `writable`.
define void @f(ptr writable captures(none) writeonly %p) #0 {
  ret void
}

attributes #0 = { nofree nosync nounwind willreturn norecurse memory(argmem: write) }
