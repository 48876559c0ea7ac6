; `llvm.localescape` records where slots lie in the frame. It does nothing at run time, so its place does not matter.
define void @child(ptr %frame) nounwind willreturn {
  %a = call ptr @llvm.localrecover(ptr @parent, ptr %frame, i32 0)
  store i32 1, ptr %a
  ret void
}

; MOVE @parent A Z no -- the child writes the slot
; MOVE @parent B Z yes -- this slot is not listed
define void @parent() "frame-pointer"="all" {
  %a = alloca i32
  %b = alloca i32
  %frame = call ptr @llvm.localaddress()
  call void @child(ptr %frame) ; <Z>
  %x = load i32, ptr %a ; <A>
  %y = load i32, ptr %b ; <B>
  call void (...) @llvm.localescape(ptr %a)
  ret void
}
