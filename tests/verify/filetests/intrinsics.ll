; RUN: split-file
;--- constrained
declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)
define void @f() {
  call float @llvm.experimental.constrained.fadd.f32(float 0.0, float 0.0, metadata !"round.upward", metadata !"fpexcept.strict")
  ret void
}
;--- rounding
declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)
define void @f() {
  call float @llvm.experimental.constrained.fadd.f32(float 0.0, float 0.0, metadata !"round.up", metadata !"fpexcept.strict") ; error intrinsic: round.upward
  ret void
}
;--- exceptions
declare float @llvm.experimental.constrained.ceil.f32(float, metadata)
define void @f() {
  call float @llvm.experimental.constrained.ceil.f32(float 0.0, metadata !"strict") ; error intrinsic: fpexcept.strict
  ret void
}
;--- predicate
declare i1 @llvm.experimental.constrained.fcmp.f32(float, float, metadata, metadata)
define void @f() {
  call i1 @llvm.experimental.constrained.fcmp.f32(float 0.0, float 0.0, metadata !"eq", metadata !"fpexcept.strict") ; error intrinsic: oeq
  ret void
}
;--- narrower
declare float @llvm.experimental.constrained.fpext.f32.f64(double, metadata)
define void @f() {
  call float @llvm.experimental.constrained.fpext.f32.f64(double 0.0, metadata !"fpexcept.strict") ; error intrinsic: wider
  ret void
}
;--- lanes
declare <2 x i32> @llvm.vp.fptosi.v2i32.v4f32(<4 x float>, <2 x i1>, i32)
define void @f() {
  call <2 x i32> @llvm.vp.fptosi.v2i32.v4f32(<4 x float> undef, <2 x i1> undef, i32 0) ; error intrinsic: number of elements
  ret void
}
;--- matrix
declare <6 x i8> @llvm.matrix.transpose.v6i8(<6 x i8>, i32, i32)
define void @f() {
  call <6 x i8> @llvm.matrix.transpose.v6i8(<6 x i8> undef, i32 2, i32 3)
  ret void
}
;--- matrix-shape
declare <6 x i8> @llvm.matrix.transpose.v6i8(<6 x i8>, i32, i32)
define void @f() {
  call <6 x i8> @llvm.matrix.transpose.v6i8(<6 x i8> undef, i32 2, i32 2) ; error intrinsic: 2 by 2
  ret void
}
;--- matrix-stride
declare <6 x i8> @llvm.matrix.column.major.load.v6i8.i64(i8*, i64, i1, i32, i32)
define void @f() {
  call <6 x i8> @llvm.matrix.column.major.load.v6i8.i64(i8* null, i64 1, i1 false, i32 2, i32 3) ; error intrinsic: stride
  ret void
}
;--- subvector
declare <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8>, i64)
define void @f() {
  call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> undef, i64 2)
  ret void
}
;--- overrun
declare <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8>, i64)
define void @f() {
  call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> undef, i64 4) ; error intrinsic: past the end
  ret void
}
;--- steps
declare <2 x i4> @llvm.stepvector.v2i4()
define void @f() {
  call <2 x i4> @llvm.stepvector.v2i4() ; error intrinsic: 8 bits
  ret void
}
;--- lane-mask
declare <2 x i8> @llvm.get.active.lane.mask.v2i8.i32(i32, i32)
define void @f() {
  call <2 x i8> @llvm.get.active.lane.mask.v2i8.i32(i32 0, i32 0) ; error intrinsic: `i1`
  ret void
}
;--- class
declare i1 @llvm.is.fpclass.f32(float, i32)
define void @f() {
  call i1 @llvm.is.fpclass.f32(float 0.0, i32 1024) ; error intrinsic: 0 to 1023
  ret void
}
;--- scale
declare i8 @llvm.umul.fix.i8(i8, i8, i32)
define void @f() {
  call i8 @llvm.umul.fix.i8(i8 0, i8 0, i32 8)
  ret void
}
;--- signed-scale
declare i8 @llvm.smul.fix.i8(i8, i8, i32)
define void @f() {
  call i8 @llvm.smul.fix.i8(i8 0, i8 0, i32 8) ; error intrinsic: 0 to 7
  ret void
}
;--- atomic-elements
declare void @llvm.memset.element.unordered.atomic.p0i8.i32(i8*, i8, i32, i32)
define void @f() {
  call void @llvm.memset.element.unordered.atomic.p0i8.i32(i8* align 2 null, i8 0, i32 4, i32 4) ; error intrinsic: `align 4`
  ret void
}
;--- pattern
declare void @llvm.experimental.memset.pattern.p0.tfoot.i32(ptr, target("foo"), i32, i1)
define void @f() {
  call void @llvm.experimental.memset.pattern.p0.tfoot.i32(ptr null, target("foo") poison, i32 4, i1 false) ; error intrinsic: a size
  ret void
}
;--- mask
target datalayout = "e"
declare ptr @llvm.ptrmask.p0.i32(ptr, i32)
define void @f() {
  call ptr @llvm.ptrmask.p0.i32(ptr null, i32 0) ; warning intrinsic: LLVM 18 rejects this
  ret void
}
;--- thread-local
declare ptr @llvm.threadlocal.address.p0(ptr)
define void @f(ptr %p) {
  call ptr @llvm.threadlocal.address.p0(ptr %p) ; warning intrinsic: LLVM 19 rejects this
  ret void
}
;--- element-type
declare i32 @llvm.arm.ldrex.p0(ptr)
define void @f() {
  call i32 @llvm.arm.ldrex.p0(ptr null) ; error intrinsic: `elementtype
  ret void
}
;--- va-start
declare void @llvm.va_start(i8*)
define void @f() {
  call void @llvm.va_start(i8* null) ; warning intrinsic: LLVM 19 rejects this
  ret void
}
;--- va-start-variadic
declare void @llvm.va_start(i8*)
define void @f(...) {
  call void @llvm.va_start(i8* null)
  ret void
}
;--- protector
declare void @llvm.stackprotector(i8*, i8**)
define void @f() {
  call void @llvm.stackprotector(i8* null, i8** null) ; error intrinsic: `alloca`
  ret void
}
;--- root
declare void @llvm.gcroot(i8**, i8*)
define void @f() gc "shadow-stack" {
  %a = alloca i8*
  call void @llvm.gcroot(i8** %a, i8* null)
  ret void
}
;--- root-of-a-parameter
declare void @llvm.gcroot(i8**, i8*)
define void @f(i8** %a) gc "shadow-stack" {
  call void @llvm.gcroot(i8** %a, i8* null) ; error intrinsic: `alloca`
  ret void
}
;--- trampoline
declare void @llvm.init.trampoline(i8*, i8*, i8*)
define void @f(i8* %p) {
  call void @llvm.init.trampoline(i8* null, i8* %p, i8* null) ; error intrinsic: a function
  ret void
}
;--- exception-code
declare i32 @llvm.eh.exceptioncode(token)
define void @f() {
  call i32 @llvm.eh.exceptioncode(token none) ; error intrinsic: `catchpad`
  ret void
}
;--- tile
declare void @llvm.x86.tilestored64.internal(i16, i16, i8*, i64, x86_amx)
define void @f() {
  call void @llvm.x86.tilestored64.internal(i16 0, i16 0, i8* null, i64 0, x86_amx undef) ; error intrinsic: constant
  ret void
}
;--- escapes-twice
declare void @llvm.localescape(...)
define void @f() {
  call void (...) @llvm.localescape()
  call void (...) @llvm.localescape() ; error intrinsic: only once
  ret void
}
;--- deoptimize
declare void @llvm.experimental.deoptimize.isVoid(...)
define void @f() {
  call void (...) @llvm.experimental.deoptimize.isVoid() ["deopt"()]
  ret void
}
;--- deoptimize-and-go-on
declare void @llvm.experimental.deoptimize.isVoid(...)
define void @f() {
  call void (...) @llvm.experimental.deoptimize.isVoid() ["deopt"()] ; error intrinsic: before `ret`
  unreachable
}
;--- misspelt
define void @f() {
  call void @llvm.trpa() ; error undefined-symbol: not defined
  ret void
}
;--- own-literal
declare void @llvm.own(i8 immarg range(i8 0, 4))
define void @f() {
  call void @llvm.own(i8 3)
  ret void
}
;--- own-variable
declare void @llvm.own(i8 immarg)
define void @f(i8 %a) {
  call void @llvm.own(i8 %a) ; error intrinsic: a literal
  ret void
}
;--- own-range
declare void @llvm.own(i8 immarg range(i8 0, 4))
define void @f() {
  call void @llvm.own(i8 4) ; error intrinsic: 0 to 3
  ret void
}
;--- own-attributes
declare void @llvm.own(i8 immarg zeroext) ; error invalid-attribute: exclude
;--- address
declare void @llvm.trap()
@a = global void ()* @llvm.trap ; error intrinsic: no address
;--- statepoint
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare i32 @g(i8)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare i32 @llvm.experimental.gc.result.i32(token)
declare i8 @llvm.experimental.gc.result.i8(token)
define void @f(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(i32 (i8)) @g, i32 1, i32 0, i8 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %p)]
  call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  call i32 @llvm.experimental.gc.result.i32(token %t)
  ret void
}
;--- statepoint-callee
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare i32 @g(i8)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare i32 @llvm.experimental.gc.result.i32(token)
declare i8 @llvm.experimental.gc.result.i8(token)
define void @f(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr @g, i32 1, i32 0, i8 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %p)] ; error intrinsic: `elementtype
  ret void
}
;--- statepoint-count
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare i32 @g(i8)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare i32 @llvm.experimental.gc.result.i32(token)
declare i8 @llvm.experimental.gc.result.i8(token)
define void @f(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(i32 (i8)) @g, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %p)] ; error intrinsic: 1 argument
  ret void
}
;--- statepoint-type
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare i32 @g(i8)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare i32 @llvm.experimental.gc.result.i32(token)
declare i8 @llvm.experimental.gc.result.i8(token)
define void @f(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(i32 (i8)) @g, i32 1, i32 0, i16 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %p)] ; error intrinsic: `i8`
  ret void
}
;--- statepoint-result
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare i32 @g(i8)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare i32 @llvm.experimental.gc.result.i32(token)
declare i8 @llvm.experimental.gc.result.i8(token)
define void @f(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(i32 (i8)) @g, i32 1, i32 0, i8 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %p)]
  call i8 @llvm.experimental.gc.result.i8(token %t) ; error intrinsic: `i32`
  ret void
}
;--- relocation-index
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare i32 @g(i8)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare i32 @llvm.experimental.gc.result.i32(token)
declare i8 @llvm.experimental.gc.result.i8(token)
define void @f(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(i32 (i8)) @g, i32 1, i32 0, i8 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %p)]
  call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 1) ; error intrinsic: below 1
  ret void
}
;--- relocation-type
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare i32 @g(i8)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare i32 @llvm.experimental.gc.result.i32(token)
declare i8 @llvm.experimental.gc.result.i8(token)
define void @f(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(i32 (i8)) @g, i32 1, i32 0, i8 0, i32 0, i32 0) ["gc-live"(ptr null)]
  call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0) ; error intrinsic: relocates
  ret void
}
;--- relocation-token
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare i32 @g(i8)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare i32 @llvm.experimental.gc.result.i32(token)
declare i8 @llvm.experimental.gc.result.i8(token)
define void @f(ptr addrspace(1) %p) gc "statepoint-example" {
  call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token none, i32 0, i32 0) ; error intrinsic: the token
  ret void
}
;--- convergence
declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.loop()
declare void @g() convergent
define void @f() convergent {
  %t = call token @llvm.experimental.convergence.entry()
  call void @g() ["convergencectrl"(token %t)]
  ret void
}
;--- convergence-entry
declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.loop()
declare void @g() convergent
define void @f() {
  call token @llvm.experimental.convergence.entry() ; error intrinsic: `convergent`
  ret void
}
;--- convergence-loop
declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.loop()
declare void @g() convergent
define void @f() {
  call token @llvm.experimental.convergence.loop() ; error intrinsic: needs a
  ret void
}
;--- convergence-token
declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.loop()
declare void @g() convergent
define void @f() {
  call void @g() ["convergencectrl"(token none)] ; error operand-bundle: the token
  ret void
}
;--- preallocated
declare token @llvm.call.preallocated.setup(i32)
declare i8* @llvm.call.preallocated.arg(token, i32)
declare void @g(i8* preallocated(i8))
define void @f() {
  %t = call token @llvm.call.preallocated.setup(i32 1)
  %a = call i8* @llvm.call.preallocated.arg(token %t, i32 0) preallocated(i8)
  call void @g(i8* preallocated(i8) %a) ["preallocated"(token %t)]
  ret void
}
;--- preallocated-count
declare token @llvm.call.preallocated.setup(i32)
declare i8* @llvm.call.preallocated.arg(token, i32)
declare void @g(i8* preallocated(i8))
define void @f() {
  %t = call token @llvm.call.preallocated.setup(i32 2) ; error intrinsic: prepares 2
  %a = call i8* @llvm.call.preallocated.arg(token %t, i32 0) preallocated(i8)
  call void @g(i8* preallocated(i8) %a) ["preallocated"(token %t)]
  ret void
}
;--- preallocated-index
declare token @llvm.call.preallocated.setup(i32)
declare i8* @llvm.call.preallocated.arg(token, i32)
declare void @g(i8* preallocated(i8))
define void @f() {
  %t = call token @llvm.call.preallocated.setup(i32 1)
  %a = call i8* @llvm.call.preallocated.arg(token %t, i32 1) preallocated(i8) ; error intrinsic: below 1
  call void @g(i8* preallocated(i8) %a) ["preallocated"(token %t)]
  ret void
}
;--- preallocated-bundle
declare token @llvm.call.preallocated.setup(i32)
declare i8* @llvm.call.preallocated.arg(token, i32)
declare void @g(i8* preallocated(i8))
define void @f() {
  call void @g(i8* preallocated(i8) null) ; error invalid-attribute: bundle
  ret void
}
;--- assume-sound
declare void @llvm.assume(i1)
define void @f() {
  call void @llvm.assume(i1 true) ["align"(i8* null, i8 8), "nonnull"(i8* null), "cold"(), "ignore"(i8 0)]
  ret void
}
;--- assume-tag
declare void @llvm.assume(i1)
define void @f() {
  call void @llvm.assume(i1 true) ["aligned"(i8* null)] ; error operand-bundle: an attribute
  ret void
}
;--- assume-operands
declare void @llvm.assume(i1)
define void @f() {
  call void @llvm.assume(i1 true) ["align"(i8* null)] ; error operand-bundle: an integer
  ret void
}
;--- assume-count
declare void @llvm.assume(i1)
define void @f() {
  call void @llvm.assume(i1 true) ["nonnull"()] ; error operand-bundle: one operand
  ret void
}
;--- kcfi
define void @f(void ()* %p, i32 %a) {
  call void %p() ["kcfi"(i32 %a)] ; error operand-bundle: a number
  ret void
}
;--- signed-direct-call
define void @f() {
  call void @f() ["ptrauth"(i32 0, i64 0)] ; warning operand-bundle: LLVM 15 rejects this
  ret void
}
;--- kernel-call
declare amdgpu_kernel void @g()
define void @f() {
  call amdgpu_kernel void @g() ; warning call: LLVM 21 rejects this
  ret void
}
;--- naked
define void @f(i8 %a) naked {
  add i8 %a, 1 ; warning invalid-attribute: LLVM 20 rejects this
  unreachable
}
;--- naked-unused
define void @f(i8 %a) naked {
  unreachable
}
;--- inalloca
declare void @g(i8* inalloca(i8))
define void @f() {
  %a = alloca inalloca i8
  call void @g(i8* inalloca(i8) %a)
  ret void
}
;--- inalloca-unmarked
declare void @g(i8* inalloca(i8))
define void @f() {
  %a = alloca i8
  call void @g(i8* inalloca(i8) %a) ; error invalid-attribute: `alloca inalloca`
  ret void
}
;--- swifterror-by-the-callee
declare void @g(i8** swifterror)
define void @f() {
  %a = alloca swifterror i8*
  call void @g(i8** %a)
  ret void
}
;--- swifterror-unmarked
declare void @g(i8** swifterror)
define void @f(i8** %a) {
  call void @g(i8** swifterror %a) ; error invalid-attribute: `alloca swifterror`
  ret void
}
;--- swifterror-array
define void @f() {
  alloca swifterror i8*, i32 2 ; warning invalid-type: LLVM 15 rejects this
  ret void
}
;--- lifetime-of-no-alloca
define void @f(ptr %p) {
  %a = alloca [2 x i8]
  %b = getelementptr i8, ptr %a, i64 1
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr poison)
  call void @llvm.lifetime.start.p0(ptr %p) ; error intrinsic: takes an `alloca` itself
  call void @llvm.lifetime.end.p0(ptr %b) ; error intrinsic: takes an `alloca` itself
  ret void
}
