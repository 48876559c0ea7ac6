; CUT strip debug-info GIVES define i32 @f(i32 %n) { | !llvm.module.flags = !{!3} | !12 = distinct !{!12, !13} | !tbaa !14 | -!DI | -#dbg_ | -!dbg
; CUT instruction "at:%twice = add" GIVES #dbg_value(i32 poison, !7 | !DIArgList(i32 poison, i32 %n)
; CUT fold "at:br i1" done GIVES br label %done, !dbg !9\n
; CUT body @f GIVES declare i32 @f(i32 %n)\n
; CUT extract @f GIVES !llvm.dbg.cu | Debug Info Version | -name: "g"
; CUT unused GIVES #dbg_value(i32 poison, !7 | -%shown =
@counter = global i32 0, !dbg !17

define i32 @f(i32 %n) !dbg !4 {
entry:
  %slot = alloca i32, !DIAssignID !10
    #dbg_assign(i32 poison, !7, !DIExpression(), !10, ptr %slot, !DIExpression(), !9)
  br label %again, !dbg !9
again:
  %twice = add i32 %n, %n, !dbg !9
    #dbg_value(i32 %twice, !7, !DIExpression(), !9)
    #dbg_value(!DIArgList(i32 %twice, i32 %n), !7, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !9)
  %shown = add i32 %n, 1
    #dbg_value(i32 %shown, !7, !DIExpression(), !9)
  store i32 %twice, ptr %slot, !tbaa !14, !DIAssignID !11
  %more = icmp eq i32 %twice, 0
  br i1 %more, label %again, label %done, !dbg !9, !llvm.loop !12
done:
  ret i32 %twice, !dbg !9
}

define i32 @g() !dbg !20 {
  %v = call i32 @f(i32 1), !dbg !21
  ret i32 %v, !dbg !21
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, globals: !{!17})
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 1, !"wchar_size", i32 4}
!4 = distinct !DISubprogram(name: "f", file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{})
!7 = !DILocalVariable(name: "x", scope: !4, type: !8)
!8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = !DILocation(line: 1, scope: !4)
!10 = distinct !DIAssignID()
!11 = distinct !DIAssignID()
!12 = distinct !{!12, !9, !13}
!13 = !{!"llvm.loop.mustprogress"}
!14 = !{!15, !15, i64 0}
!15 = !{!"int", !16, i64 0}
!16 = !{!"root"}
!17 = !DIGlobalVariableExpression(var: !18, expr: !DIExpression())
!18 = distinct !DIGlobalVariable(name: "counter", scope: !0, type: !8, isDefinition: true)
!20 = distinct !DISubprogram(name: "g", file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!21 = !DILocation(line: 2, scope: !20)
