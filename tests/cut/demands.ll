; CUT extract @filter GIVES define void @parent() | -@fill
; CUT extract @parent GIVES define void @parent() | -@filter
; CUT body @parent REFUSED needs the body of `@parent`
; CUT body @filter GIVES declare ptr @filter
; CUT instruction "at:call void (...) @llvm.localescape" REFUSED needs this `llvm.localescape`
; CUT strip attributes GIVES (ptr align 4 %p, | @throws() noreturn\n | i32 inreg %lanes | i32 inreg 0 | @aligned(ptr %p) | -nonnull | -optnone
; CUT poison @leave left REFUSED no other value can stand in for it
; CUT instruction "at:ret i32 %left" REFUSED Delete the two together
; CUT instruction "at:%left = call" GIVES ret i32 poison
; CUT to-parameter @jump out REFUSED no other value can stand in for it
; CUT parameter @chain lanes REFUSED no other value can stand in for it
; CUT parameter @chain to GIVES (ptr poison, i32 -1
; CUT parameter @interrupt state REFUSED takes its frame first
; CUT parameter @interrupt code GIVES %state) {
; CUT to-parameter @bare sp REFUSED `naked`
; CUT extract @imported GIVES define void @imported()
; CUT parameter @get 1 REFUSED pairs `@get`
; CUT parameter @get_zeroed hint REFUSED pairs `@get_zeroed`
; Intrinsics, bundles and conventions that ask more of their surroundings than their types say.
declare void @llvm.localescape(...)
declare ptr @llvm.localrecover(ptr, ptr, i32)
declare void @llvm.memset.element.unordered.atomic.p0.i64(ptr, i8, i64, i32)
declare i32 @llvm.experimental.deoptimize.i32(...)
declare i32 @llvm.callbr.landingpad.i32(i32)
declare void @llvm.amdgcn.cs.chain.p0.i32.i32.i32(ptr, i32, i32, i32, i32, ...)
declare void @llvm.amdgcn.init.exec.from.input(i32, i32)
declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)
declare void @throws() noreturn nounwind

define void @parent() {
  %kept = alloca i32
  call void (...) @llvm.localescape(ptr %kept)
  ret void
}

define ptr @filter(ptr %frame) {
  %found = call ptr @llvm.localrecover(ptr @parent, ptr %frame, i32 0)
  ret ptr %found
}

define void @fill(ptr align 8 %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr nonnull align 4 %p, i8 0, i64 16, i32 4)
  call void @throws() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
  unreachable
}

define i32 @leave() {
  %left = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"() ]
  ret i32 %left
}

define i32 @jump() {
  %out = callbr i32 asm "", "=r,!i"() to label %next [label %away]
next:
  ret i32 %out
away:
  %late = call i32 @llvm.callbr.landingpad.i32(i32 %out)
  ret i32 %late
}

define amdgpu_cs void @chain(i32 inreg %lanes, ptr %to) {
  call void @llvm.amdgcn.init.exec.from.input(i32 %lanes, i32 0)
  call void (ptr, i32, i32, i32, i32, ...) @llvm.amdgcn.cs.chain.p0.i32.i32.i32(ptr %to, i32 -1, i32 inreg 0, i32 0, i32 0)
  unreachable
}

define x86_intrcc void @interrupt(ptr byval(i64) %state, i64 %code) {
  ret void
}

define void @bare() naked {
  %sp = call i32 asm "", "=r"()
  call void asm "", "r"(i32 %sp)
  unreachable
}

define available_externally dllimport void @imported() {
  ret void
}

declare void @aligned(ptr align 8 %p)

define void @slow() noinline #0 {
  ret void
}

declare ptr @get(i64, i8) allockind("alloc,uninitialized") "alloc-family"="pool" "alloc-variant-zeroed"="get_zeroed"

define ptr @get_zeroed(i64 %size, i8 %hint) allockind("alloc,zeroed") "alloc-family"="pool" {
  ret ptr null
}

attributes #0 = { convergent optnone nounwind }
