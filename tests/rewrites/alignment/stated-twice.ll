; Of two alignments on one access, the last counts.
;--- before.ll
define void @f(ptr align 8 %p) {
  store i64 0, ptr %p, align 16, align 2, !nontemporal !{i32 1}
  ret void
}
;--- after.ll
define void @f(ptr align 8 %p) {
  store i64 0, ptr %p, align 16, align 8, !nontemporal !{i32 1}
  ret void
}
