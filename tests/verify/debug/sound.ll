; Debug info that LLVM keeps, with a node of each kind. test_debug_info.py breaks it in one place at a time.
@count = global i32 0, !dbg !20

define i32 @leaf(i32 %x, i32 %y) !dbg !10 {
    #dbg_value(i32 %x, !12, !DIExpression(), !14)
    #dbg_value(i32 %y, !13, !DIExpression(DW_OP_LLVM_fragment, 0, 16), !14)
    #dbg_label(!19, !14)
  ret i32 %x, !dbg !14
}

define void @root() !dbg !11 {
  %r = call i32 @leaf(i32 1, i32 2), !dbg !16
  call void @other()
    #dbg_value(i32 %r, !12, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !17)
  ret void, !dbg !17
}

declare !dbg !18 void @other()

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug, enums: !{!22}, retainedTypes: !24, globals: !{!20}, imports: !{!31}, macros: !{!33})
!1 = !DIFile(filename: "a.c", directory: "", checksumkind: CSK_MD5, checksum: "000102030405060708090a0b0c0d0e0f")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = !DISubroutineType(types: !5)
!5 = !{null, !3, !3, !6}
!6 = !DIDerivedType(tag: DW_TAG_typedef, name: "word", baseType: !3)
!10 = distinct !DISubprogram(name: "leaf", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!11 = distinct !DISubprogram(name: "root", file: !1, line: 5, type: !4, spFlags: 8, unit: !0)
!12 = !DILocalVariable(name: "x", arg: 1, scope: !10, type: !3)
!13 = !DILocalVariable(name: "y", arg: 2, scope: !10, type: !6)
!14 = !DILocation(line: 2, scope: !10)
!15 = distinct !DILexicalBlock(scope: !11, file: !1, line: 6, column: 1)
!16 = !DILocation(line: 7, scope: !15)
!17 = !DILocation(line: 2, scope: !10, inlinedAt: !16)
!18 = !DISubprogram(name: "other", type: !4, spFlags: 0)
!19 = !DILabel(scope: !10, name: "again", file: !1, line: 2)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(name: "count", scope: !0, type: !3, isDefinition: true)
!22 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "E", elements: !{!23})
!23 = !DIEnumerator(name: "A", value: 0)
!24 = !{!25, !27, !28, !35}
!25 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, elements: !{!26, !36}, rank: 2)
!26 = !DISubrange(count: 4)
!27 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !3, dwarfAddressSpace: 1)
!28 = !DICompositeType(tag: DW_TAG_structure_type, scope: !30, flags: DIFlagTypePassByValue, templateParams: !{!29})
!29 = !DITemplateTypeParameter(name: "T", type: !3)
!30 = !DINamespace(name: "n", scope: !32)
!31 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !0, entity: !30)
!32 = !DIModule(scope: null, name: "m")
!33 = !DIMacroFile(file: !1, nodes: !{!34})
!34 = !DIMacro(type: DW_MACINFO_define, name: "M")
!35 = !DIStringType(name: "s")
!36 = !DIGenericSubrange(count: 1, lowerBound: 0, stride: 4)
