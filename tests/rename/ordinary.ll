; RENAME @f total QUIET @total()
; RENAME @f get_size2 QUIET @get_size2()
; RENAME @f größe QUIET define
; RENAME @f total.1 QUIET @total.1()
; RENAME @f f.old QUIET @f.old()
; RENAME @f _ZNSt3__14sizeEv QUIET @_ZNSt3__14sizeEv()
; RENAME @f ?size@@YAHXZ QUIET @"?size@@YAHXZ"()
; RENAME @f swiftly QUIET @swiftly()
; RENAME @f param0 QUIET @param0()
; RENAME @f main.__part.1 WARNS not a plain word
; RENAME @f f.__part.1 WARNS not a plain word
; RENAME @f camlM__frametable WARNS not a plain word
; RENAME @f "\01Lf" WARNS not a plain word
; RENAME @f _Renamed..a WARNS set aside
; RENAME @f swift_async_extendedFramePointerFlags WARNS set aside
; RENAME @f OUTLINED_FUNCTION_EPILOG_TAIL_x30x29x19x20 WARNS set aside
; RENAME @f inc_stack_0 REFUSED belong to LLVM
; RENAME @f my_rust_eh_personality REFUSED belong to LLVM
; RENAME @f rust_eh_personality2 QUIET @rust_eh_personality2()
; RENAME @__xray_CustomEvent event REFUSED has a meaning
; RENAME @__unheard_of helper WARNS set aside
; RENAME @__cxx_global_var_init start QUIET @start()
; RENAME @.str .str.greeting QUIET @.str.greeting =
; RENAME @.str table2 QUIET @table2 =
; RENAME @.str BB0_8 WARNS not a plain word
; RENAME @.str 0_0_set_3 WARNS not a plain word
; RENAME @f BB0_8 QUIET @BB0_8()
; RENAME @f sp QUIET @sp()
; RENAME @.str text$1 WARNS not a plain word
; RENAME $group others QUIET $others =
; RENAME $group a.b WARNS not a plain word
; RENAME !notes remarks QUIET !remarks =
; RENAME !notes air.kernel WARNS dotted name
; RENAME !tool.options options WARNS dotted name
; RENAME %T struct.ident_t QUIET %struct.ident_t =
; RENAME @main %v __a.b QUIET %__a.b =
%T = type { i8 }
$group = comdat any
@.str = private constant i8 0

define void @f() comdat($group) {
  ret void
}

define internal void @__xray_CustomEvent() {
  ret void
}

define internal void @__unheard_of() {
  ret void
}

define internal void @__cxx_global_var_init() {
  ret void
}

define i32 @main() {
  %v = add i32 0, 0
  ret i32 %v
}

!notes = !{}
!tool.options = !{}
