; Loads that are hoisted out of a branch on the strength of deduced facts.
@table = global [64 x i8] zeroinitializer, align 8

declare noalias noundef align 16 ptr @malloc(i64) nounwind willreturn
declare void @free(ptr) nounwind willreturn
declare void @unknown() nounwind willreturn

; A before B: yes
; C before B: more-paths
define internal i32 @from_callers(ptr %p, i1 %c) {
entry:
  %last = getelementptr inbounds i8, ptr %p, i64 12
  %beyond = getelementptr inbounds i8, ptr %p, i64 16
  call void @unknown()
  br i1 %c, label %read, label %done ; <B>
read:
  %v = load i32, ptr %last, align 4 ; <A>
  %w = load i32, ptr %beyond, align 4 ; <C>
  ret i32 %v
done:
  ret i32 0
}

; A before B: more-paths
define internal i32 @from_a_caller_with_null(ptr %p, i1 %c) {
entry:
  br i1 %c, label %read, label %done ; <B>
read:
  %v = load i32, ptr %p, align 4 ; <A>
  ret i32 %v
done:
  ret i32 0
}

define void @callers(i1 %c) {
  %local = alloca [16 x i8], align 4
  call i32 @from_callers(ptr %local, i1 %c)
  call i32 @from_callers(ptr @table, i1 %c)
  call i32 @from_a_caller_with_null(ptr @table, i1 %c)
  call i32 @from_a_caller_with_null(ptr null, i1 false)
  ret void
}

; A before B: yes
; A before T: more-paths
define i32 @past_the_null_test(i1 %c) {
entry:
  %m = call ptr @malloc(i64 16)
  %failed = icmp eq ptr %m, null
  br i1 %failed, label %done, label %got ; <T>
got:
  br i1 %c, label %read, label %done ; <B>
read:
  %v = load i32, ptr %m, align 4 ; <A>
  ret i32 %v
done:
  ret i32 0
}

; A before B: yes
; C before B: more-paths
define i32 @before_a_later_field(ptr %p, i1 %c) {
entry:
  %second = getelementptr inbounds i8, ptr %p, i64 4
  store i32 1, ptr %second, align 4
  br i1 %c, label %read, label %done ; <B>
read:
  %v = load i32, ptr %p, align 4 ; <A>
  %w = load i32, ptr %p, align 8 ; <C>
  ret i32 %v
done:
  ret i32 0
}

; A before B: more-paths
define i32 @after_a_free(ptr %p, i1 %c) {
entry:
  store i64 1, ptr %p, align 4
  call void @unknown()
  br i1 %c, label %read, label %done ; <B>
read:
  %v = load i32, ptr %p, align 4 ; <A>
  ret i32 %v
done:
  ret i32 0
}

; A before B: yes
define i32 @from_its_own_copy(ptr byval(i32) align 4 %p, i1 %c) {
entry:
  call void @unknown()
  br i1 %c, label %read, label %done ; <B>
read:
  %v = load i32, ptr %p, align 4 ; <A>
  ret i32 %v
done:
  ret i32 0
}

; The select is known not to be null only where it stands.
; S-A before B: more-paths
define i32 @with_its_address(ptr align 4 dereferenceable_or_null(4) %p, i1 noundef %c) {
entry:
  %none = icmp eq ptr %p, null
  br i1 %none, label %done, label %read ; <B>
read:
  %q = select i1 %c, ptr %p, ptr @table ; <S>
  %v = load i32, ptr %q, align 4 ; <A>
  ret i32 %v
done:
  ret i32 0
}
