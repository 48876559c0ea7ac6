; RENAME @handler_3 third REFUSED may build this name
; RENAME @thunk_rbx other REFUSED may build this name
; RENAME @get_att other REFUSED may build this name
; RENAME @get_intel other REFUSED may build this name
; RENAME @item_1 other REFUSED may build this name
; RENAME @plain loop0 REFUSED may build this name
; RENAME @plain loops GIVES @loops()
; RENAME @plain handler GIVES @handler()
; RENAME @plain get_other GIVES @get_other()
; RENAME @plain half GIVES @half()
; RENAME @plain costly GIVES @costly()
declare void @handler_3()
declare void @thunk_rbx()
declare void @get_att()
declare void @get_intel()
declare void @plain()
@item_1 = private global i32 0

define void @user() {
  call void asm sideeffect "call handler_${0:c}; incl .Litem_${0:c}", "i"(i32 1)
  call void asm sideeffect "call thunk_${0:V}", "{rbx}"(i64 3)
  call void asm sideeffect "loop${:uid}: jmp ${:uid}f; ${:uid}: movl $$0xf, cost$$0", ""()
  call void asm sideeffect "call get_$(att$|intel$)", ""()
  ret void
}
