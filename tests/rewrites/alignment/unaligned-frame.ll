; A frame that is not realigned does not give an alloca its alignment, and an aligned vector store would trap.
;--- before.ll
define internal void @lent(ptr %p) {
  store <8 x float> zeroinitializer, ptr %p, align 1
  ret void
}

define void @fixed() "no-realign-stack" {
  %a = alloca [8 x i64], align 64
  store <8 x float> zeroinitializer, ptr %a, align 1
  call void @lent(ptr %a)
  ret void
}

define void @realigned() {
  %b = alloca [8 x i64], align 64
  store <8 x float> zeroinitializer, ptr %b, align 1
  ret void
}
;--- after.ll
define internal void @lent(ptr %p) {
  store <8 x float> zeroinitializer, ptr %p, align 1
  ret void
}

define void @fixed() "no-realign-stack" {
  %a = alloca [8 x i64], align 64
  store <8 x float> zeroinitializer, ptr %a, align 1
  call void @lent(ptr %a)
  ret void
}

define void @realigned() {
  %b = alloca [8 x i64], align 64
  store <8 x float> zeroinitializer, ptr %b, align 64
  ret void
}
