; Calls that do not fit their callees.
target triple = "x86_64-pc-linux-gnu"

%Two = type { i64, i64 }
%Two.0 = type { i64, i64 }
%Three = type { i64, i64, i64 }
@total = global i32 0
@int = private constant [3 x i8] c"%d\00"
@long = private constant [4 x i8] c"%ld\00"
@string = private constant [3 x i8] c"%s\00"
@real = private constant [3 x i8] c"%f\00"
@padded = private constant [7 x i8] c"%*d %%\00"

declare void @takes(ptr byval(%Two) align 8)
declare void @plain(ptr)
declare zeroext i1 @tests(i8 signext)
declare i32 @printf(ptr, ...)
declare i32 @snprintf(ptr, i64, ptr, ...)
declare void @old(...)
declare fastcc void @quick()

define void @attributes(ptr %p) {
  call void @takes(ptr byval(%Two.0) align 8 %p)
  call void @takes(ptr byval(%Three) align 8 %p) ; abi-mismatch fix: but this call has `byval(%Three)`
  call void @takes(ptr byval(%Two) align 16 %p) ; abi-mismatch fix: `align 8`
  call void @plain(ptr sret(%Two) %p) ; abi-mismatch fix: This call has `sret(%Two)` on argument 1
  call zeroext i1 @tests(i8 zeroext 0) ; abi-mismatch fix: on argument 1
  call i1 @tests(i8 signext 0) ; abi-mismatch fix: `zeroext` on its result
  call zeroext i1 @tests(i8 noundef signext 0)
  ret void
}

define void @types(ptr %p) {
  %slot = alloca ptr
  store ptr @plain, ptr %slot
  %f = load ptr, ptr %slot
  call void %f(ptr %p)
  call void %f(i32 0) ; call-mismatch: but is called as `void (i32)`
  call void @old(i32 0)
  call i32 @printf(ptr @int, i32 0) ; call-mismatch fix: but is called as
  call void @quick() ; call-mismatch fix: `fastcc`
  ret void
}

define void @formats(i32 %i, i64 %l, float %f, double %d, ptr %p) {
  call i32 (ptr, ...) @printf(ptr @int, i64 %l) ; format-mismatch: `%d` takes `i32`, but argument 2 is `i64`
  call i32 (ptr, ...) @printf(ptr @long, i64 %l)
  call i32 (ptr, ...) @printf(ptr @long, i32 %i) ; format-mismatch: `%ld` takes `i64`
  call i32 (ptr, ...) @printf(ptr @string, i64 %l) ; format-mismatch: `%s` takes `ptr`
  call i32 (ptr, ...) @printf(ptr @real, float %f) ; format-mismatch: takes `double`
  call i32 (ptr, ...) @printf(ptr @real, double %d, i32 %i)
  call i32 (ptr, ...) @printf(ptr @padded, i32 %i, i32 %i)
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr %p, i64 9, ptr @padded, i32 %i) ; format-mismatch: argument 5, which the call lacks
  ret void
}

define void @accumulate(ptr noalias %to, ptr %from) {
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  ret void
}

define void @add_total(ptr noalias %to) {
  %v = load i32, ptr @total
  store i32 %v, ptr %to
  ret void
}

define void @aliases(ptr %p) {
  %next = getelementptr i32, ptr %p, i64 1
  call void @accumulate(ptr %p, ptr %next)
  %astride = getelementptr i8, ptr %p, i64 2
  call void @accumulate(ptr %p, ptr %astride) ; noalias-contradicted fix: by argument 2
  call void @add_total(ptr %p)
  call void @add_total(ptr @total) ; noalias-contradicted fix: as `@total`
  ret void
}

define void @copy_each(ptr noalias %to, ptr %from, i64 %n) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %out
body:
  %source = getelementptr i32, ptr %from, i64 %i
  %v = load i32, ptr %source
  %target = getelementptr i32, ptr %to, i64 %i
  store i32 %v, ptr %target
  %next = add i64 %i, 1
  br label %test
out:
  ret void
}

define void @aliases_in_a_loop(ptr %p) {
  call void @copy_each(ptr %p, ptr %p, i64 0)
  call void @copy_each(ptr %p, ptr %p, i64 8) ; noalias-contradicted fix: by argument 2
  ret void
}

define void @leaf() !dbg !3 {
  ret void
}

define void @root() !dbg !4 {
  call void @leaf() ; debug-info fix: needs a `!dbg`
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "leaf", file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "root", file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{null})
