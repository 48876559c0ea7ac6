; RENAME @count kernel.kd REFUSED makes from `@kernel`
; RENAME @count kernel.num_vgpr REFUSED makes from `@kernel`
; RENAME @count chosen.lazy_pointer REFUSED makes from `@chosen`
; RENAME @kernel tree REFUSED `@tree.kd` is a name that
; RENAME @count kernel.count GIVES @kernel.count =
; RENAME @count forest.kd GIVES @forest.kd =
; RENAME @kernel kernel.kd GIVES @kernel.kd()
; RENAME @count tree GIVES @tree =
; RENAME @count amdgpu.max_num_vgpr REFUSED belong to the assembler
; RENAME @count xray_instr_map REFUSED belong to the assembler
; RENAME @count "@feat.00" REFUSED belong to the assembler
; RENAME @count "\01items" REFUSED is in a section named `items`
; RENAME @hidden "\01items" REFUSED is in a section named `items`
; RENAME @hidden "\01.toc" REFUSED belong to the assembler
; RENAME @hidden items GIVES @items = private
; RENAME @count places REFUSED `!pcsections`
; RENAME @hidden places GIVES @places = private
@count = global i32 0
@hidden = private global i32 0
@item = global i32 0, section "items"
@tree.kd = global i32 0
@chosen = ifunc void (), ptr @choose

define ptr @choose() {
  ret ptr @kernel
}

define void @kernel() {
  store i32 1, ptr @count, !pcsections !0
  ret void
}

!0 = !{!"places!C"}
