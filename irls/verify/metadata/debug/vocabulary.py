"""The names of DWARF's constants and of LLVM's flags that some release from 13 to 23 reads."""

_NAMES = {
    "DW_TAG_": """
        ALTIUM_circ_type ALTIUM_mwa_circ_type ALTIUM_rev_carry_type ALTIUM_rom APPLE_property
        BORLAND_Delphi_dynamic_array BORLAND_Delphi_set BORLAND_Delphi_string BORLAND_Delphi_variant BORLAND_property
        GHS_namespace GHS_template_templ_param GHS_using_declaration GHS_using_namespace GNU_BINCL GNU_EINCL
        GNU_call_site GNU_call_site_parameter GNU_formal_parameter_pack GNU_template_parameter_pack
        GNU_template_template_param LLVM_annotation LLVM_ptrauth_type MIPS_loop PGI_interface_block PGI_kanji_type
        SUN_class_template SUN_codeflags SUN_dtor SUN_dtor_info SUN_f90_interface SUN_fortran_vax_structure
        SUN_function_template SUN_hi SUN_indirect_inheritance SUN_memop_info SUN_omp_child_func SUN_rtti_descriptor
        SUN_struct_template SUN_union_template UPC_relaxed UPC_shared_type UPC_strict_type access_declaration
        array_type atomic_type base_type call_site call_site_parameter catch_block class_template class_type
        coarray_type common_block common_inclusion compile_unit condition const_type constant dwarf_procedure
        dynamic_type entry_point enumeration_type enumerator file_type formal_parameter format_label friend
        function_template generic_subrange immutable_type imported_declaration imported_module imported_unit
        inheritance inlined_subroutine interface_type label lexical_block member module namelist namelist_item
        namespace null packed_type partial_unit pointer_type ptr_to_member_type reference_type restrict_type
        rvalue_reference_type set_type shared_type skeleton_unit string_type structure_type subprogram subrange_type
        subroutine_type template_alias template_type_parameter template_value_parameter thrown_type try_block
        type_unit typedef union_type unspecified_parameters unspecified_type variable variant variant_part
        volatile_type with_stmt""",
    "DW_LANG_": """
        Ada2005 Ada2012 Ada83 Ada95 Assembly BLISS BORLAND_Delphi C C11 C17 C89 C99 CPP_for_OpenCL C_plus_plus
        C_plus_plus_03 C_plus_plus_11 C_plus_plus_14 C_plus_plus_17 C_plus_plus_20 C_sharp Cobol74 Cobol85 Crystal D
        Dylan Fortran03 Fortran08 Fortran18 Fortran77 Fortran90 Fortran95 GLSL GLSL_ES GOOGLE_RenderScript Go HIP
        HLSL Haskell Hylo Java Julia Kotlin Metal Mips_Assembler Modula2 Modula3 Mojo Move OCaml ObjC ObjC_plus_plus
        OpenCL OpenCL_CPP PLI Pascal83 Python RenderScript Ruby Rust SYCL Swift UPC Zig""",
    "DW_ATE_": """
        ASCII HP_complex_float HP_complex_float128 HP_float128 HP_floathpintel HP_imaginary_float128
        HP_imaginary_float90 UCS UTF address boolean complex_float decimal_float edited float imaginary_float
        numeric_string packed_decimal signed signed_char signed_fixed unsigned unsigned_char unsigned_fixed""",
    "DW_OP_": """
        APPLE_uninit GNU_addr_index GNU_const_index GNU_entry_value GNU_implicit_pointer GNU_push_tls_address
        HP_fltconst4 HP_fltconst8 HP_is_value HP_mod_range HP_tls HP_unmod_range INTEL_bit_piece LLVM_arg
        LLVM_aspace_bregx LLVM_bit_offset LLVM_call_frame_entry_reg LLVM_convert LLVM_entry_value LLVM_extend
        LLVM_extract_bits_sext LLVM_extract_bits_zext LLVM_form_aspace_address LLVM_fragment LLVM_implicit_pointer
        LLVM_nop LLVM_offset LLVM_offset_uconst LLVM_piece_end LLVM_push_lane LLVM_select_bit_piece LLVM_tag_offset
        LLVM_undefined LLVM_user PGI_omp_thread_num WASM_location WASM_location_int abs addr addrx and bit_piece bra
        bregx call2 call4 call_frame_cfa call_ref const1s const1u const2s const2u const4s const4u const8s const8u
        const_type consts constu constx convert deref deref_size deref_type div drop dup entry_value eq fbreg
        form_tls_address ge gt implicit_pointer implicit_value le lt minus mod mul ne neg nop not or over pick piece
        plus plus_uconst push_object_address regval_type regx reinterpret rot shl shr shra skip stack_value swap
        xderef xderef_size xderef_type xor""",
    "DIFlag": """
        AllCallsDescribed AppleBlock Artificial BigEndian BitField EnumClass Explicit ExportSymbols FwdDecl
        IndirectVirtualBase IntroducedVirtual LValueReference LittleEndian MultipleInheritance NameIsSimplified
        NoReturn NonTrivial ObjcClassComplete ObjectPointer Private Protected Prototyped Public RValueReference
        ReservedBit4 SingleInheritance StaticMember Thunk TypePassByReference TypePassByValue Vector Virtual
        VirtualInheritance Zero""",
    "DISPFlag": """
        Definition Deleted Elemental LocalToUnit MainSubprogram ObjCDirect Optimized Pure PureVirtual Recursive
        Virtual Zero""",
}
_NAMES["DW_OP_"] += "".join(f" {stem}{number}" for stem in ("lit", "reg", "breg") for number in range(32))

FAMILIES = {prefix: frozenset(prefix + name for name in names.split()) for prefix, names in _NAMES.items()}
