; A metadata string means its bytes, however they are spelled.

; FACT @exported nofree no -- the dynamic linker may put another body in its place
define void @exported() {
  ret void
}

; FACT @bound nofree yes -- dso_local rules that out
define dso_local void @bound() {
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"Semantic\49nterposition", i32 1}
