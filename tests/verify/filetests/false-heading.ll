define void @f() {
  call void @g() ; warning undefined-symbol: in this section
  ret void
}
;--- helpers
declare void @g()
