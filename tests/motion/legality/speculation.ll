; What may run on a path where it did not.
@a = global i32 0, align 4
@maybe = extern_weak global i32

declare void @unknown()
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @total(i32) speculatable nounwind willreturn memory(none)
declare void @llvm.assume(i1)
declare i32 @llvm.smax.i32(i32, i32)

; A before E: yes
; B before E: more-paths
; C before E: more-paths
; D before E: yes
; F before E: more-paths
; G before E: yes
; H before E: more-paths
; I before E: yes
; J before E: yes
define void @arithmetic(i1 %c, i32 %x, i32 noundef %y, <2 x i32> %v) {
entry:
  %odd = or i32 %y, 1
  %poisoned = or i32 %x, 1
  br i1 %c, label %then, label %done ; <E>
then:
  %a = sdiv exact i32 %x, 2 ; <A>
  %b = sdiv i32 %x, -1 ; <B>
  %wide = srem i32 %x, 4294967295 ; <C>
  %d = udiv i32 %x, -1 ; <D>
  %f = udiv <2 x i32> %v, <i32 1, i32 0> ; <F>
  %g = udiv i32 %x, %odd ; <G>
  %h = udiv i32 %x, %poisoned ; <H>
  %i = shl nsw i32 %x, %y ; <I>
  %j = freeze i32 %x ; <J>
  br label %done
done:
  ret void
}

; A before E: more-paths
; B before E: yes
; C before E: more-paths
; D before E: more-paths
; F before E: more-paths
; G before E: yes
; H before E: yes
define void @calls(i1 %c, i32 %x, i32 noundef %y, i1 %fact) {
entry:
  br i1 %c, label %then, label %done ; <E>
then:
  %a = call i32 @pure(i32 %x) ; <A>
  %b = call i32 @total(i32 %x) ; <B>
  %argument = call i32 @total(i32 noundef %x) ; <C>
  %result = call noundef i32 @total(i32 %x) ; <D>
  call void @llvm.assume(i1 %fact) ; <F>
  %g = call i32 @llvm.smax.i32(i32 %x, i32 0) ; <G>
  %h = call i32 @total(i32 noundef %y) ; <H>
  br label %done
done:
  ret void
}

; A before E: yes
; B before E: more-paths
; C before E: yes
; D before E: more-paths
; F before E: more-paths
; G before E: yes
; H before E: more-paths
; I before E: more-paths
; J before E: more-paths
; K before E: yes
define void @loads(i1 %c, ptr %any, ptr align 4 dereferenceable(8) %p, ptr %seen) {
entry:
  %p4 = getelementptr inbounds i8, ptr %p, i64 4
  %earlier = load i32, ptr %seen, align 4
  br i1 %c, label %then, label %done ; <E>
then:
  %a = load i32, ptr @a, align 4 ; <A>
  %b = load i32, ptr @a, align 4, !noundef !{} ; <B>
  %range = load i32, ptr @a, align 4, !range !{i32 0, i32 2} ; <C>
  %d = load i32, ptr %any, align 1 ; <D>
  %f = load i32, ptr @maybe, align 1 ; <F>
  %g = load i32, ptr %p4, align 4 ; <G>
  %h = load i64, ptr %p4, align 4 ; <H>
  %i = load i64, ptr %p, align 8 ; <I>
  %j = load volatile i32, ptr @a, align 4 ; <J>
  %k = load i32, ptr %seen, align 4 ; <K>
  br label %done
done:
  ret void
}

; A before E: more-paths
; B before E: yes
define void @perhaps_freed(i1 %c, ptr dereferenceable(4) %p) {
entry:
  call void @unknown()
  br i1 %c, label %then, label %done ; <E>
then:
  %a = load i8, ptr %p ; <A>
  %b = load i8, ptr @a ; <B>
  br label %done
done:
  ret void
}

; A before E: more-paths
define void @handed_over(i1 %c, ptr dereferenceable(4) %p) {
entry:
  store atomic i32 1, ptr @a release, align 4
  br i1 %c, label %then, label %done ; <E>
then:
  %a = load i8, ptr %p ; <A>
  br label %done
done:
  ret void
}

; A before E: more-paths
define void @sanitized(i1 %c) sanitize_thread {
entry:
  br i1 %c, label %then, label %done ; <E>
then:
  %a = load i32, ptr @a ; <A>
  br label %done
done:
  ret void
}
