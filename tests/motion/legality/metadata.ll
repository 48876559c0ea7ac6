; `!tbaa`, alias scopes and `!invariant.load`.
declare void @llvm.experimental.noalias.scope.decl(metadata)
declare void @work(ptr) nofree nosync nounwind willreturn
declare void @may_free(ptr) nosync nounwind willreturn
declare void @may_fence(ptr) nofree nounwind willreturn

; B before A: yes
; C before A: memory
; D before A: memory
; E before A: memory
; F before A: memory
; G before A: memory
define void @types(ptr %p, ptr %q) {
  store i32 0, ptr %p, !tbaa !10 ; <A>
  %float = load float, ptr %q, !tbaa !11 ; <B>
  %char = load i8, ptr %q, !tbaa !12 ; <C>
  %foreign = load float, ptr %q, !tbaa !15 ; <D>
  %twin = load i32, ptr %q, !tbaa !16 ; <E>
  %punned = load float, ptr %p, !tbaa !11 ; <F>
  %member = load i32, ptr %q, !tbaa !14 ; <G>
  ret void
}

; B before A: yes
; C before A: memory
; D before A: yes
define void @members(ptr %p, ptr %q) {
  store i32 0, ptr %p, !tbaa !13 ; <A>
  %second = load i32, ptr %q, !tbaa !14 ; <B>
  %nested = load i32, ptr %q, !tbaa !17 ; <C>
  %nested.second = load i32, ptr %q, !tbaa !18 ; <D>
  ret void
}

; B before A: yes
; C before A: memory
; E before D: yes
define void @scopes(ptr %p, ptr %q) {
  store i32 0, ptr %p, !noalias !23 ; <A>
  %x = load i32, ptr %q, !alias.scope !23 ; <B>
  %y = load i32, ptr %q, !alias.scope !24 ; <C>
  call void @work(ptr %p), !noalias !23 ; <D>
  %z = load i32, ptr %q, !alias.scope !23 ; <E>
  ret void
}

; Scopes speak of accesses, and not of a free or a fence in a callee.
; A before B: memory
; D before C: memory
define void @scoped_calls(ptr %p, ptr %q) {
  %x = load i32, ptr %q, !alias.scope !23 ; <A>
  call void @may_free(ptr %p), !noalias !23
  call void @may_fence(ptr %p), !noalias !23 ; <B>
  call void @may_fence(ptr %p), !noalias !23 ; <C>
  %y = load i32, ptr %q, !alias.scope !23 ; <D>
  ret void
}

; B before A: yes
; B before C: scope
; D before E: scope
define void @declared_on_each_turn(ptr %p, ptr %q, i1 %c) {
entry:
  br label %loop ; <C>
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !23) ; <D>
  store i32 0, ptr %p, !noalias !23 ; <A>
  %x = load i32, ptr %q, !alias.scope !23 ; <B>
  br i1 %c, label %loop, label %done ; <E>
done:
  ret void
}

; B before A: yes
define void @declared_once(ptr %p, ptr %q, i1 %c) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !23)
  br label %loop ; <A>
loop:
  %x = load i32, ptr %q, !alias.scope !23 ; <B>
  store i32 %x, ptr %p, !noalias !23
  br i1 %c, label %loop, label %done
done:
  ret void
}

; B before A: yes
define void @invariant(ptr %p, ptr %q) {
  store i32 0, ptr %p ; <A>
  %x = load i32, ptr %q, !invariant.load !{} ; <B>
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"another root"}
!6 = !{!"float", !5, i64 0}
!7 = !{!"\69nt", !1, i64 0}
!8 = !{!"outer", !3, i64 0, !4, i64 4}
!10 = !{!2, !2, i64 0}
!11 = !{!3, !3, i64 0}
!12 = !{!1, !1, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!15 = !{!6, !6, i64 0}
!16 = !{!7, !7, i64 0}
!17 = !{!8, !2, i64 4}
!18 = !{!8, !2, i64 8}
!20 = distinct !{!20}
!21 = distinct !{!21, !20}
!22 = distinct !{!22, !20}
!23 = !{!21}
!24 = !{!21, !22}
