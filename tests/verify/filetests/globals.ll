; RUN: split-file
;--- linkage
@twice = weak weak global i8 0 ; error syntax: Expected one linkage
@a = internal hidden global i8 0 ; error linkage: cannot be `hidden`
@b = global i8 ; error linkage: Expected an initializer
@c = appending global i8 0 ; error linkage: Only an array
@d = common global i8 1 ; error linkage: starts as zero
declare internal void @e() ; error linkage: cannot be `internal`
@f = alias void (), ptr @e ; error linkage: only declared
@g = alias i8, ptr @g ; error linkage: back to itself
@llvm.used = global [0 x ptr] [] ; error linkage: `appending`
;--- module-flags
!llvm.module.flags = !{!0, !1} ; error module-flag: already set
!0 = !{i32 1, !"a", i32 1}
!1 = !{i32 1, !"a", i32 2}
;--- attachments
define void @f(ptr %p) {
  %ok = load i8, ptr %p, !range !0
  %a = load i16, ptr %p, !range !0 ; error invalid-metadata: `i16` bounds
  %b = load i8, ptr %p, !nonnull !{} ; error invalid-metadata: a pointer
  store i8 0, ptr %p, !range !0 ; error invalid-metadata: not to `store`
  ret void
}
!0 = !{i8 0, i8 2}
;--- fields
!0 = !DILocation(line: 1) ; error invalid-metadata: `scope`
!1 = !DILocation(column: 65536, scope: !0) ; error invalid-metadata: 0 to 65535
!2 = !DIBasicType(name: "a", name: "b") ; error invalid-metadata: 2 times
!3 = !DISubprogram(spFlags: DISPFlagDefinition) ; error invalid-metadata: `distinct`
!4 = !DIBasicType(naem: "a") ; warning unknown-word: Did you mean `name`?
;--- a-shape-that-only-looks-wrong
!0 = !{[2 x i8] c"ab", !DILocation(line: 1, column: 65535, scope: !1)}
!1 = distinct !DISubprogram(name: "f")
;--- wrong-debug-info-is-dropped
define void @f() !dbg !0 { ; warning debug-info: `distinct !DISubprogram`
  ret void
}
!0 = !DIBasicType()
;--- use-list-orders
@g = global i8 0
uselistorder ptr @g, { 0, 0 } ; error use-list-order: each index
