@spare = global i32 0

declare void @sink(i32 noundef)

define i32 @helper(i32 %h) {
  ret i32 %h
}

define i32 @subject(i1 %c, i1 %d, i32 %n, i32 %extra) nounwind !dbg !3 {
entry:
  %sum = add i32 %n, %extra, !dbg !5
  %twice = shl i32 %sum, 1
  %odd = or i32 %twice, 1
  call void @sink(i32 %odd)
  br i1 %c, label %left, label %right

left:
  %got = call i32 @helper(i32 %twice), !dbg !5, !note !6
  br i1 %d, label %middle, label %right

middle:
  br label %right

right:
  %result = phi i32 [ 0, %entry ], [ %got, %left ], [ %got, %middle ]
  ret i32 %result
}

define void @other() {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "subject.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "subject", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !6)
!5 = !DILocation(line: 2, scope: !3)
!6 = !{}
