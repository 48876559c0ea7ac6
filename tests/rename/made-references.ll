; LLVM makes a reference to a symbol from each of these strings.
; RENAME @constant x REFUSED an intrinsic's metadata
; RENAME @inline x REFUSED an intrinsic's metadata
; RENAME @free_name constant_2 REFUSED an intrinsic's metadata
; RENAME @domain x GIVES !"domain"
; RENAME @impl_wide x REFUSED the attribute `"modular-format"`
; RENAME @free_name impl_float REFUSED the attribute `"modular-format"`
; RENAME @impl_other x GIVES @x = global
; RENAME @handler x REFUSED may look it up
@constant = global i32 0
@inline = global i32 0
@free_name = global i32 0
@domain = global i32 0
@impl_wide = global i32 0
@impl_other = global i32 0
@name = constant [8 x i8] c"handler\00"
declare void @handler()
declare i32 @say(ptr, ...) "modular-format"="printf,1,2,small,impl,float,wide"
declare i32 @llvm.amdgcn.reloc.constant(metadata)
declare void @llvm.experimental.noalias.scope.decl(metadata)
declare void @llvm.hexagon.instrprof.custom(ptr, i32)

define void @f() {
  %a = call i32 @llvm.amdgcn.reloc.constant(metadata !0)
  %b = call i32 @llvm.amdgcn.reloc.constant(metadata !{!"inl\69ne"})
  %c = call i32 @llvm.amdgcn.reloc.constant(metadata !{!"constant_2"})
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  call void @llvm.hexagon.instrprof.custom(ptr @name, i32 1)
  ret void
}

!0 = !{!"constant"}
!1 = !{!2}
!2 = distinct !{!2, !3}
!3 = distinct !{!3, !"domain"}
