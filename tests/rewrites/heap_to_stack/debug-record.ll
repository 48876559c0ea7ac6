; The record follows the value to its new number, and the zeroing keeps the call's location.
;--- before.ll
declare ptr @calloc(i64, i64)

define i32 @f(i32 %0) !dbg !3 {
  %2 = add i32 %0, 1
  %3 = call ptr @calloc(i64 1, i64 4), !dbg !5, !heapallocsite !6
    #dbg_value(ptr %3, !4, !DIExpression(), !5)
  %4 = load i32, ptr %3
  ret i32 %4
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "m", scope: !3)
!5 = !DILocation(line: 2, scope: !3)
!6 = !{}
;--- after.ll
declare ptr @calloc(i64, i64)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i32 @f(i32 %0) !dbg !3 {
  %2 = alloca i8, i64 4, align 16
  %3 = add i32 %0, 1
  call void @llvm.memset.p0.i64(ptr align 16 %2, i8 0, i64 4, i1 false), !dbg !5
    #dbg_value(ptr %2, !4, !DIExpression(), !5)
  %4 = load i32, ptr %2
  ret i32 %4
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "m", scope: !3)
!5 = !DILocation(line: 2, scope: !3)
!6 = !{}
