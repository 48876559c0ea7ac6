; RUN: split-file
;--- arguments
declare void @g(i32, ...)
define void @f() {
  call void (i32, ...) @g(i32 1, i8 2)
  call void (i32, ...) @g() ; error call: at least 1 argument
  call void (i32, ...) @g(i8 1) ; error type-mismatch: argument 1
  call void @f() [ "deopt"(), "deopt"() ] ; error operand-bundle: at most one
  ret void
}
;--- legal-slips
declare void @unprototyped(...)
declare void @print(ptr, ...)
define void @f() {
  call void @unprototyped(i8 1)
  call void @print(ptr null) ; warning call-mismatch: `void (ptr, ...)`
  call void @f(i8 1) ; warning call-mismatch: called as `void (i8)`
  call fastcc void @f() ; warning call-mismatch: convention
  ret void
}
;--- intrinsics
declare void @llvm.trap()
define void @f(ptr %p, i1 %flag) {
  %a = call i32 @llvm.smax.i32(i32 1, i64 1) ; error intrinsic: takes `i32` as argument 2
  %b = call i32 @llvm.sqrt.i32(i32 1) ; error intrinsic: a float
  %c = call i32 @llvm.abs.i32(i32 1, i1 %flag) ; error intrinsic: must be a literal
  %d = call i8 @llvm.bswap.i8(i8 1) ; error intrinsic: even number
  store ptr @llvm.trap, ptr %p ; error intrinsic: no address
  call void @llvm.gcroot(ptr %p, ptr null) ; error intrinsic: with a `gc`
  ret void
}
;--- upgraded-intrinsics
declare i32 @llvm.ctlz.i32(i32)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i32, i1)
define void @f() {
  %p = alloca i8
  %a = call i32 @llvm.ctlz.i32(i32 1)
  call void @llvm.lifetime.start.p0(i64 1, ptr %p)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i32 1, i1 false)
  ret void
}
;--- assembly
define void @f() {
  %a = call i8 asm "", ""() ; error inline-asm: 0 outputs
  call void asm "", "r"() ; error inline-asm: 1 argument
  call void asm "", "*m"(i8 1) ; error inline-asm: takes a pointer
  ret void
}
;--- unused-output
define void @f() {
  call void asm "", "=r,~{memory}"()
  ret void
}
;--- musttail
define i8 @f() {
  %r = musttail call i8 @f() ; error call: result returned
  ret i8 0
}
define i8 @g(i8 %a) {
  %r = musttail call i8 @f() ; error call: own type
  ret i8 %r
}
;--- named-range
%Int = type i32
%"a 4 b" = type %Int
%Struct = type { i32 }
declare range(%Int 0, 4) i32 @a(<2 x i32> range(%"a 4 b" 1, 4))
declare void @b(i8 range(%Int 0, 4)) ; error invalid-attribute: found one of `i32`
declare void @c(i32 range(%Struct 0, 4)) ; error invalid-attribute: found one of `%Struct`
declare void @d(i32 range(%"a 4 b" 2, 2)) ; error invalid-attribute: must differ
;--- attributes
declare void @a(i32 nonnull) ; error invalid-attribute: applies to a pointer
declare void @b(ptr readonly writeonly) ; error invalid-attribute: exclude each other
declare void @c(ptr byval) ; error invalid-attribute: Expected a type
declare i8 @d(ptr sret(i8)) ; error invalid-attribute: returns `void`
declare void @e() #0 ; error invalid-attribute: `noinline`
declare ptr @f(ptr) allocsize(0) ; error invalid-attribute: no integer
declare void @g(i8 range(i32 0, 1)) ; error invalid-attribute: range of `i8`
declare void @h() "frame-pointer"="some" ; error invalid-attribute: `non-leaf`
attributes #0 = { optnone }
;--- good-attributes
declare void @a(ptr sret(i8) inreg, <2 x ptr> align 4) noinline #0
attributes #0 = { optnone }
;--- indirect-constraint-without-a-type
define void @f(ptr %p) {
  call void asm "", "=*m"(ptr elementtype(i32) %p)
  call void asm "", "=*m"(ptr %p) ; error inline-asm: needs `elementtype(...)` on its pointer
  ret void
}
;--- writable-against-memory
declare void @f(ptr writable) memory(readwrite, argmem: read) ; error invalid-attribute: write its arguments
declare void @g(ptr writable) memory(read, argmem: write)
declare void @h(ptr writable) memory(write, inaccessiblemem: none)
