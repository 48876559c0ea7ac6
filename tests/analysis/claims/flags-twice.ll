; Two definitions of named metadata make one list.
!llvm.module.flags = !{!0}
!llvm.module.flags = !{!1}

define void @replaceable() {
  ret void
}

; FACT @caller nounwind no -- the second list lets the linker replace the callee
define dso_local void @caller() {
  call void @replaceable()
  ret void
}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 1, !"SemanticInterposition", i32 1}
