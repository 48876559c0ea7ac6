; move 3 before 11
define i32 @f(i32 %0) !dbg !3 {
  %2 = add i32 %0, 1
    #dbg_value(i32 %2, !4, !DIExpression(), !6)
    #dbg_value(!DIArgList(i32 %2, i32 %0), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !6)
  %3 = add i32 %0, 2
    #dbg_value(i32 %3, !5, !DIExpression(), !6)
  br label %4

4:
  %5 = add i32 %2, %3
    #dbg_value(i32 %2, !5, !DIExpression(), !6)
  ret i32 %5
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
