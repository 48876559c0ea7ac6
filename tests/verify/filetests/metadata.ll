; RUN: split-file
;--- tbaa-field
define void @f(i8* %p) {
  load i8, i8* %p, !tbaa !0
  ret void
}
!0 = !{!3, !1, i64 4}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
!3 = !{!"pair", !1, i64 0, !1, i64 4}
!4 = !{!"float", !2, i64 0}
!5 = !{!"cycle", !5, i64 0}
!6 = !{!"falling", !1, i64 4, !1, i64 0}
;--- tbaa-between
define void @f(i8* %p) {
  load i8, i8* %p, !tbaa !0 ; error invalid-metadata: offset of a field
  ret void
}
!0 = !{!3, !1, i64 2}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
!3 = !{!"pair", !1, i64 0, !1, i64 4}
!4 = !{!"float", !2, i64 0}
!5 = !{!"cycle", !5, i64 0}
!6 = !{!"falling", !1, i64 4, !1, i64 0}
;--- tbaa-other-type
define void @f(i8* %p) {
  load i8, i8* %p, !tbaa !0 ; error invalid-metadata: at that offset
  ret void
}
!0 = !{!3, !4, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
!3 = !{!"pair", !1, i64 0, !1, i64 4}
!4 = !{!"float", !2, i64 0}
!5 = !{!"cycle", !5, i64 0}
!6 = !{!"falling", !1, i64 4, !1, i64 0}
;--- tbaa-cycle
define void @f(i8* %p) {
  load i8, i8* %p, !tbaa !0 ; error invalid-metadata: a scalar
  ret void
}
!0 = !{!5, !5, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
!3 = !{!"pair", !1, i64 0, !1, i64 4}
!4 = !{!"float", !2, i64 0}
!5 = !{!"cycle", !5, i64 0}
!6 = !{!"falling", !1, i64 4, !1, i64 0}
;--- tbaa-struct
define void @f(i8* %p) {
  load i8, i8* %p, !tbaa !0 ; error invalid-metadata: a scalar
  ret void
}
!0 = !{!3, !3, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
!3 = !{!"pair", !1, i64 0, !1, i64 4}
!4 = !{!"float", !2, i64 0}
!5 = !{!"cycle", !5, i64 0}
!6 = !{!"falling", !1, i64 4, !1, i64 0}
;--- tbaa-falling
define void @f(i8* %p) {
  load i8, i8* %p, !tbaa !0 ; error invalid-metadata: rising
  ret void
}
!0 = !{!6, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
!3 = !{!"pair", !1, i64 0, !1, i64 4}
!4 = !{!"float", !2, i64 0}
!5 = !{!"cycle", !5, i64 0}
!6 = !{!"falling", !1, i64 4, !1, i64 0}
;--- tbaa-flag
define void @f(i8* %p) {
  load i8, i8* %p, !tbaa !0 ; error invalid-metadata: a 0 or a 1
  ret void
}
!0 = !{!1, !1, i64 0, i64 2}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
!3 = !{!"pair", !1, i64 0, !1, i64 4}
!4 = !{!"float", !2, i64 0}
!5 = !{!"cycle", !5, i64 0}
!6 = !{!"falling", !1, i64 4, !1, i64 0}
;--- ranges-apart
define void @f(i8* %p) {
  load i8, i8* %p, !range !{i8 0, i8 2, i8 3, i8 -1}
  ret void
}
;--- ranges-touch
define void @f(i8* %p) {
  load i8, i8* %p, !range !{i8 0, i8 2, i8 2, i8 4} ; error invalid-metadata: touch
  ret void
}
;--- ranges-wrap
define void @f(i8* %p) {
  load i8, i8* %p, !range !{i8 0, i8 2, i8 4, i8 1} ; error invalid-metadata: overlap
  ret void
}
;--- accuracy
define void @f(i8* %p) {
  fadd float 0.0, 0.0, !fpmath !{float 0.0} ; error invalid-metadata: above zero
  ret void
}
;--- weights
define void @f(i8* %p) {
  select i1 true, i8 0, i8 1, !prof !{!"branch_weights", i32 1, i32 2}
  ret void
}
;--- too-few-weights
define void @f(i8* %p) {
  select i1 true, i8 0, i8 1, !prof !{!"branch_weights", i32 1} ; error invalid-metadata: 2 weights
  ret void
}
;--- weights-on-a-load
define void @f(i8* %p) {
  load i8, i8* %p, !prof !{!"branch_weights", i32 1} ; error invalid-metadata: do not apply
  ret void
}
;--- scopes
define void @f(i8* %p) {
  load i8, i8* %p, !noalias !{!0}
  ret void
}
!0 = distinct !{!0, !1}
!1 = distinct !{!1}
;--- scope-without-domain
define void @f(i8* %p) {
  load i8, i8* %p, !noalias !{!0} ; warning invalid-metadata: LLVM 14 rejects this
  ret void
}
!0 = distinct !{!0}
;--- nonnull
define void @f(i8* %p) {
  load i8*, i8** null, !nonnull !{i8 1} ; warning invalid-metadata: LLVM 16 rejects this
  ret void
}
;--- annotation
define void @f(i8* %p) {
  load i8, i8* %p, !annotation !{i8 1} ; error invalid-metadata: strings
  ret void
}
;--- mmra
define void @f(i8* %p) {
  load i8, i8* %p, !mmra !{!"a", !"b"}
  ret void
}
;--- mmra-tag
define void @f(i8* %p) {
  load i8, i8* %p, !mmra !{!"a"} ; error invalid-metadata: two strings
  ret void
}
;--- callsite
define void @f(i8* %p) {
  call void @f(i8* %p), !callsite !{} ; error invalid-metadata: integers
  ret void
}
;--- memprof
define void @f(i8* %p) {
  call void @f(i8* %p), !memprof !{!{}} ; error invalid-metadata: call stack
  ret void
}
;--- associated
@a = global i8 0, !associated !{i8 0} ; warning invalid-metadata: LLVM 17 rejects this
;--- absolute
@a = external global i8, !absolute_symbol !{i64 0} ; warning invalid-metadata: LLVM 17 rejects this
;--- type-hash
declare !kcfi_type !{i64 0} void @f() ; error invalid-metadata: one `i32`
;--- entry-count
define void @f() !prof !{!"count", i64 0} { ; error invalid-metadata: function_entry_count
  ret void
}
;--- required
!llvm.module.flags = !{!0, !1}
!0 = !{i32 3, !"a", !{!"b", i32 1}}
!1 = !{i32 1, !"b", i32 1}
;--- required-value
!llvm.module.flags = !{!0, !1} ; error module-flag: to be 2
!0 = !{i32 3, !"a", !{!"b", i32 2}}
!1 = !{i32 1, !"b", i32 1}
;--- required-flag
!llvm.module.flags = !{!0} ; error module-flag: not set
!0 = !{i32 3, !"a", !{!"b", i32 2}}
;--- call-graph
!llvm.module.flags = !{!0} ; error module-flag: a count
!0 = !{i32 5, !"CG Profile", !{!{null, null}}}
;--- kind
!0 = !Location(line: 1) ; error invalid-metadata: Unknown word
;--- empty-name
!0 = !DIGlobalVariable(name: "") ; error invalid-metadata: empty
;--- record-at-the-end
define void @f() {
  ret void
  #dbg_label(!0, !0) ; error syntax: has ended
}
!0 = !{}
;--- records-and-calls
declare void @llvm.dbg.value(metadata, metadata, metadata)
define void @f() {
  #dbg_value(i8 0, !0, !0, !0)
  call void @llvm.dbg.value(metadata i8 0, metadata !0, metadata !0) ; error intrinsic: not both
  ret void
}
!0 = !{}
;--- misspelt-constants
!0 = !DIBasicType(name: "DW_ATE_x", encoding: DW_ATE_sigend) ; warning unknown-word: Did you mean `DW_ATE_signed`?
!1 = !DICompositeType(tag: DW_TAG_struct_type) ; warning unknown-word: Did you mean `DW_TAG_structure_type`?
!2 = !DISubroutineType(flags: DIFlagPublic | DIFlagPrototype, types: null) ; warning unknown-word: `DIFlagPrototyped`?
!3 = !DIExpression(DW_OP_dref) ; warning unknown-word: Did you mean `DW_OP_deref`?
!4 = !DIExpression(DW_OP_LLVM_convert, 8, DW_ATE_signed, DW_OP_lit3)

; LLVM reads the sign and the number of a node apart.
@spaced = global i8 0, !note ! 9001
! 9001 = !{!	9001}
;--- gaps-before-numbers
@broken = global i8 0, !note !
  0
@remarked = global i8 0, !note ! ; not 7
  1
define void @f() {
  ret void, !note !
  1
}
!0 = !{!
1}
!
1 = !{}
;--- gap-before-an-undefined-number
@g = global i8 0, !note ! ; error undefined-symbol: `!7`
  7
!0 = !{}
;--- label-after-a-sign
define void @f() {
  br label %1, !note ! ; error syntax: Expected
1:
  ret void
}
