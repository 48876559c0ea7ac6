; A branch on what follows from literals alone goes one way, even where irls does not work out which.

declare noalias ptr @malloc(i64)
declare void @free(ptr)

define void @behind_literals() {
  %never = fcmp olt double 2.0, 1.0
  br i1 %never, label %dead, label %out
dead:
  store i8 0, ptr null
  br label %out
out:
  ret void
}

define void @behind_a_parameter(double %x) {
  %may = fcmp olt double %x, 1.0
  br i1 %may, label %wrong, label %out
wrong:
  store i8 0, ptr null ; null-access
  br label %out
out:
  ret void
}

define void @after_both_arms(ptr %p) {
  %never = fcmp olt double 2.0, 1.0
  br i1 %never, label %dead, label %out
dead:
  store i8 0, ptr %p
  br label %out
out:
  store i8 0, ptr null ; null-access
  ret void
}

define i32 @behind_an_overflow(i32 %x) {
  %sum = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 1, i32 2)
  %never = extractvalue { i32, i1 } %sum, 1
  br i1 %never, label %dead, label %out
dead:
  %q = sdiv i32 %x, 0
  ret i32 %q
out:
  ret i32 0
}

define void @behind_a_conversion() {
  %slot = alloca i32
  store i32 4, ptr %slot
  %four = load i32, ptr %slot
  %wide = sitofp i32 %four to double
  %minus = fneg double %wide
  %never = fcmp ogt double %minus, 0.0
  %m = call ptr @malloc(i64 8)
  br i1 %never, label %dead, label %out
dead:
  call void @free(ptr %m)
  store i8 0, ptr %m
  ret void
out:
  call void @free(ptr %m)
  ret void
}

define void @no_leak_behind_a_signed_shift() {
  %m = call ptr @malloc(i64 8)
  %half = ashr i32 -8, 1
  %never = icmp sgt i32 %half, 0
  br i1 %never, label %dead, label %out
dead:
  ret void
out:
  call void @free(ptr %m)
  ret void
}

define ptr @returns_no_bytes() {
  %unit = alloca [0 x i8]
  ret ptr %unit
}

define ptr @returns_one_byte() {
  %byte = alloca [1 x i8]
  ret ptr %byte ; returns-alloca
}
