; What an optimiser makes of inlined.c: `make` is inlined twice, and the loop of `fill` is unrolled.
@last = global ptr null

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @keep(ptr)

define void @fill() !dbg !10 {
  %first = call ptr @malloc(i64 8), !dbg !12
  call void @keep(ptr %first), !dbg !13
  %second = call ptr @malloc(i64 8), !dbg !12
  call void @keep(ptr %second), !dbg !13
  ret void
}

define void @publish() !dbg !20 {
  %p = call ptr @malloc(i64 4), !dbg !21
    #dbg_value(ptr %p, !6, !DIExpression(), !21)
  store ptr %p, ptr @last, !dbg !23
  ret void
}

define void @scratch() !dbg !30 {
  %p = call ptr @malloc(i64 16), !dbg !31
    #dbg_value(ptr %p, !6, !DIExpression(), !31)
  call void @free(ptr %p)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, emissionKind: FullDebug)
!1 = !DIFile(filename: "inlined.c", directory: "/build")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{null})
!4 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!5 = distinct !DISubprogram(name: "make", file: !1, line: 6, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!6 = !DILocalVariable(name: "block", scope: !5, file: !1, line: 7, type: !4)
!10 = distinct !DISubprogram(name: "fill", file: !1, line: 11, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!12 = !DILocation(line: 13, column: 10, scope: !10)
!13 = !DILocation(line: 13, column: 5, scope: !10)
!20 = distinct !DISubprogram(name: "publish", file: !1, line: 16, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!21 = !DILocation(line: 7, column: 17, scope: !5, inlinedAt: !22)
!22 = distinct !DILocation(line: 16, column: 29, scope: !20)
!23 = !DILocation(line: 16, column: 27, scope: !20)
!30 = distinct !DISubprogram(name: "scratch", file: !1, line: 18, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!31 = !DILocation(line: 7, column: 17, scope: !5, inlinedAt: !32)
!32 = distinct !DILocation(line: 18, column: 27, scope: !30)
