; CUT parameter @print 0 GIVES declare i32 @print(...) | call i32 (...) @print(i32 %n, i64 2)
; CUT parameter @sized 0 REFUSED `allocsize` counts the parameters
; CUT parameter @llvm.ctlz.i32 1 REFUSED An intrinsic has the parameters
; CUT to-parameter @variadic sum GIVES @variadic(i32 %n, i32 %sum, ...) | call i32 (i32, i32, ...) @variadic(i32 1, i32 poison, i8 2)
; CUT instruction "at:%slot = alloca" GIVES store i32 %n, ptr poison | -call void @llvm.lifetime
; CUT instruction "at:%error = alloca" REFUSED no other value can stand in for it
; CUT parameter @tail n REFUSED the same parameters
; CUT to-parameter @tail m REFUSED the same parameters
; CUT instruction "at:ret i32 %forwarded" REFUSED Delete the two together
; CUT poison @tail same GIVES %same = musttail call i32 @inner(i32 %m)\n  ret i32 poison
; CUT strip attributes GIVES @by_value(ptr byval(i32) %slot) | ptr swifterror %error | @sized(i64)\n | i1 immarg | -#0 | -Function Attrs | -noundef
; Function Attrs: nounwind
declare noalias ptr @sized(i64 noundef) allocsize(0) #0
declare i32 @print(ptr, ...)
declare i32 @inner(i32 returned)
declare void @by_value(ptr byval(i32) align 4)
declare void @fails(ptr swifterror)
declare i32 @llvm.ctlz.i32(i32, i1 immarg)
declare void @llvm.lifetime.start.p0(ptr)
declare token @llvm.experimental.convergence.entry()
declare void @together() convergent
declare void @llvm.assume(i1)

define i32 @variadic(i32 %n, ...) #0 {
  %sum = add i32 %n, 1
  %r = call i32 (ptr, ...) @print(ptr noundef null, i32 %n, i64 2) #0
  ret i32 %sum
}

define i32 @user(i32 %n, ptr %callee) {
  %slot = alloca i32
  %error = alloca swifterror ptr
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %n, ptr %slot
  call void @by_value(ptr byval(i32) align 4 %slot)
  call void @fails(ptr swifterror %error)
  call void @llvm.assume(i1 true) [ "align"(ptr %callee, i64 8) ]
  %zeros = call range(i32 0, 33) i32 @llvm.ctlz.i32(i32 %n, i1 false)
  %p = call ptr %callee(i32 %zeros)
  call void asm "", "=*m"(ptr elementtype(i32) %p)
  %r = call i32 (i32, ...) @variadic(i32 1, i8 2)
  ret i32 %r
}

define i32 @tail(i32 %n) {
  %m = add i32 %n, 1
  %same = musttail call i32 @inner(i32 %m)
  ret i32 %same
}

define i32 @forward(i32 %n) {
  %forwarded = musttail call i32 @tail(i32 %n)
  ret i32 %forwarded
}

define void @converges() convergent {
  %token = call token @llvm.experimental.convergence.entry()
  call void @together() [ "convergencectrl"(token %token) ]
  ret void
}

define void @unoptimised() noinline optnone {
  ret void
}

attributes #0 = { nounwind "frame-pointer"="all" }
