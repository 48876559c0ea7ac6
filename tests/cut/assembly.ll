; CUT unused GIVES @handler_3() | @handler_table = | -@other
@handler_table = internal global i8 0

define internal void @handler_3() {
  ret void
}

define internal void @other() {
  ret void
}

define void @user() {
  call void asm sideeffect "call handler_${0:c}", "i"(i32 3)
  ret void
}
