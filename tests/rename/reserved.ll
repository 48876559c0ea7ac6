; RENAME @malloc get REFUSED has a meaning to LLVM and the runtime library
; RENAME @"\01_free" put REFUSED has a meaning
; RENAME @helper memcpy REFUSED belong to LLVM and the runtime library
; RENAME @helper __udivti3 REFUSED belong to the compiler and the linker
; RENAME @helper #memcpy REFUSED belong to LLVM and the runtime library
; RENAME @helper _alldiv REFUSED belong to LLVM and the runtime library
; RENAME @helper _ZGVnN2v_sin REFUSED vector mathematics
; RENAME @helper _ZGVN1a1bE GIVES @_ZGVN1a1bE()
; RENAME @__const.main.a CPI0_0 REFUSED belong to the assembler
; RENAME @__const.main.a CPI GIVES @CPI = private
; RENAME @times GCC_except_table0 REFUSED belong to the assembler
; RENAME @times DW.ref.__gxx_personality_v0 REFUSED belong to the assembler
; RENAME @__const.main.a main$local REFUSED belong to the assembler
; RENAME @times .gcc_except_table REFUSED belong to the assembler
; RENAME @times .rodata.cst8 REFUSED belong to the assembler
; RENAME @times .symtab REFUSED belong to the assembler
; RENAME @times .rela.text REFUSED belong to the assembler
; RENAME @times .ARM.exidx REFUSED belong to the assembler
; RENAME @times $cppxdata$main REFUSED belong to the assembler
; RENAME @.omp_outlined. .toc REFUSED belong to the assembler
; RENAME @.omp_outlined. .omp_outlined.main GIVES @.omp_outlined.main = internal
; RENAME @__const.main.a .relative GIVES @.relative = private
; RENAME @__const.main.a .database GIVES @.database = private
; RENAME @__const.main.a line_table_start0 REFUSED belong to the assembler
; RENAME @__const.main.a line_table GIVES @line_table = private
; RENAME @__const.main.a 0$pb REFUSED belong to the assembler
; RENAME @__const.main.a _ZTIi.DW.stub REFUSED belong to the assembler
; RENAME @helper clang.arc.use REFUSED belong to LLVM
; RENAME @times _tls_index REFUSED belong to LLVM
; RENAME @times items REFUSED `@item` is in a section named `items`
; RENAME @__const.main.a items GIVES @items = private
; RENAME @helper .Lhelper REFUSED belong to the assembler
; RENAME @__gxx_personality_v0 p REFUSED has a meaning
; RENAME @__umodti3 divide REFUSED has a meaning to the compiler and the linker
; RENAME @__stack_chk_guard canary REFUSED has a meaning to the compiler and the linker
; RENAME @__bswap_32 swap GIVES void @swap()
; RENAME @times rel.ro REFUSED belong to the assembler
; RENAME @times cst8 REFUSED belong to the assembler
; RENAME @times str1.1 REFUSED belong to the assembler
; RENAME @times str1 GIVES @str1 = internal
; RENAME @times rel.root GIVES @rel.root = internal
; RENAME @main start REFUSED the C runtime
; RENAME @__start_items first REFUSED the linker
; RENAME @times exp REFUSED belong to LLVM
; RENAME @times count GIVES @count = internal
; RENAME @__const.main.a a GIVES @a = private
; RENAME @helper assistant GIVES void @assistant()
; RENAME %opencl.event_t event REFUSED LLVM's targets
; RENAME !nvvm.annotations x REFUSED has a meaning to LLVM
; RENAME !mine \6clvm.ident REFUSED only letters
; RENAME !mine yours REFUSED already defined
; RENAME !mine ours GIVES !ours = !{}
%opencl.event_t = type opaque
@times = internal global i32 0
@.omp_outlined. = internal global i32 0
@__const.main.a = private constant i8 0
@__stack_chk_guard = internal global i64 0
@item = global i8 0, section "items"
@__start_items = external global i8
declare ptr @malloc(i64)
declare void @"\01_free"(ptr)
declare i32 @__gxx_personality_v0(...)

define internal void @helper() {
  ret void
}

define internal i128 @__umodti3(i128 %a, i128 %b) {
  ret i128 0
}

define internal void @__bswap_32() {
  ret void
}

define i32 @main() {
  ret i32 0
}

!nvvm.annotations = !{}
!mine = !{}
!\79ours = !{}
