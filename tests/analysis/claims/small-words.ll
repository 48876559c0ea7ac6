; Words that LLVM accepts where they mean nothing, and ones that mean more than their kind does.
; Model-labelled from the LangRef of LLVM 22.

@slot = constant i32 0

declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @target(ptr)
declare void @llvm.icall.branch.funnel(...)
declare void @llvm.xray.customevent(ptr, i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare { ptr, i1 } @llvm.type.checked.load(ptr, i32, metadata)

; FACT @on_a_load ret noundef yes -- the load would be undefined
define i32 @on_a_load(ptr %p) {
  %v = load i32, ptr %p, !range !{i32 0, i32 9}, !noundef !{}
  ret i32 %v
}

; FACT @on_a_sum ret noundef no -- there `!noundef` means nothing
define i32 @on_a_sum(i32 noundef %a) {
  %v = add nsw i32 %a, 1, !noundef !{}
  ret i32 %v
}

; FACT @on_the_latch willreturn yes -- it must make progress
define void @on_the_latch(i1 %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; FACT @beside_the_latch willreturn no -- only a branch has a loop's metadata
define void @beside_the_latch(i32 %x) {
  br label %loop
loop:
  %c = icmp eq i32 %x, 0, !llvm.loop !0
  br i1 %c, label %loop, label %done
done:
  ret void
}

; FACT @switched_off willreturn no -- the option is false
define void @switched_off(i1 %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %done, !llvm.loop !2
done:
  ret void
}

; FACT @no_identity willreturn no -- the node is not a loop's
define void @no_identity(i1 %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %done, !llvm.loop !{!{}, !1}
done:
  ret void
}

; FACT @tile %p align 64 -- a tile is not aligned to its size
define void @tile(ptr %p) {
  %v = load x86_amx, ptr %p
  ret void
}

; FACT @funnel willreturn no -- it jumps to @target
define void @funnel(ptr nest %p, ...) {
  musttail call void (...) @llvm.icall.branch.funnel(ptr %p, ptr @slot, ptr @target, ...)
  ret void
}

; FACT @logs memory readwrite -- the handler reads the event
define void @logs(ptr %p) {
  call void @llvm.xray.customevent(ptr %p, i64 1)
  ret void
}

; FACT @looks_up memory argmem: read -- it loads from the table
define { ptr, i1 } @looks_up(ptr %table) {
  %r = call { ptr, i1 } @llvm.type.checked.load(ptr %table, i32 0, metadata !"T")
  ret { ptr, i1 } %r
}

; HEAP @mutable %m yes -- no tag has the flag
define i32 @mutable() {
  %m = call ptr @calloc(i64 1, i64 4)
  %a = load i32, ptr %m, !tbaa !{!4, !4, i64 0, i64 0}
  %b = load i32, ptr %m, !tbaa !{!6, !6, i64 0, i64 4}
  ret i32 %a
}

define i32 @reads_constant(ptr %p) {
  %v = load i32, ptr %p, !tbaa !{!4, !4, i64 0, i64 1}
  ret i32 %v
}

; HEAP @constant %zeroed no -- the load would not see the `memset`
; HEAP @constant %plain yes -- nothing is written that was not before
define i32 @constant() {
  %plain = call ptr @malloc(i64 4)
  %zeroed = call ptr @calloc(i64 1, i64 4)
  %v = call i32 @reads_constant(ptr %zeroed)
  ret i32 %v
}

; HEAP @constant_scalar %m no -- the same, in the oldest format
define i32 @constant_scalar() {
  %m = call ptr @calloc(i64 1, i64 4)
  %v = load i32, ptr %m, !tbaa !{!"int", !3, i64 1}
  ret i32 %v
}

; HEAP @constant_sized %m no -- the same, in the sized format
define i32 @constant_sized() {
  %m = call ptr @calloc(i64 1, i64 4)
  %v = load i32, ptr %m, !tbaa !{!6, !6, i64 0, i64 4, i64 1}
  ret i32 %v
}

; HEAP @constant_field %m no -- the copy may become a load with that tag
define void @constant_field(ptr %out) {
  %m = call ptr @calloc(i64 1, i64 4)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %m, i64 4, i1 false), !tbaa.struct !{i64 0, i64 4, !5}
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = distinct !{!2, !{!"llvm.loop.mustprogress", i1 false}}
!3 = !{!"root"}
!4 = !{!"int", !3, i64 0}
!5 = !{!4, !4, i64 0, i64 1}
!6 = !{!3, i64 4, !"sized"}
