; move 4 before 7
declare void @llvm.dbg.value(metadata, metadata, metadata)
define i32 @f(i32* %0) !dbg !3 {
  %2 = load i32, i32* %0
  call void @llvm.dbg.value(metadata i32 %2, metadata !4, metadata !DIExpression()), !dbg !6
  %3 = add i32 1, 2
  ret i32 %2
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "once", scope: !3)
!5 = !DILocalVariable(name: "twice", scope: !3)
!6 = !DILocation(line: 1, scope: !3)
