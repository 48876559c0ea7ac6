; RUN: split-file
;--- scalable-tuple
define void @f() {
  alloca { <vscale x 1 x i8>, <vscale x 1 x i8> }
  ret void
}
;--- scalable-mix
define void @f() {
  alloca { i8, <vscale x 1 x i8> } ; error invalid-type: a size
  ret void
}
;--- scalable-step
define void @f() {
  getelementptr { <vscale x 1 x i8>, <vscale x 1 x i8> }, ptr null, i32 1 ; error invalid-type: scalable struct
  ret void
}
;--- scalable-field
define void @f() {
  getelementptr { i8 }, <vscale x 1 x ptr> undef, i32 0, <vscale x 1 x i32> zeroinitializer ; error invalid-index: constant `i32`
  ret void
}
;--- scalable-global
@a = external global { <vscale x 1 x i8> } ; error invalid-type: scalable
;--- target-type
define void @f() {
  load target("spirv.Event"), ptr null
  ret void
}
;--- unknown-target-type
define void @f() {
  load target("own"), ptr null ; error invalid-type: a size
  ret void
}
;--- target-vector
declare void @f(<2 x target("own")>) ; error invalid-type: cannot hold
;--- target-parameters
declare void @f(target("aarch64.svcount", 1)) ; error invalid-type: 0 numbers
;--- unsized-initializer
%T = type opaque
@a = global %T undef ; warning invalid-type: LLVM 21 rejects this
;--- holds-itself
%T = type { %T } ; warning invalid-type: LLVM 20 rejects this
;--- huge
declare void @f([4294967296 x i8]* byval([4294967296 x i8])) ; warning invalid-attribute: LLVM 19 rejects this
;--- nul
define void @f() {
  %"\00" = add i8 0, 0 ; error syntax: NUL
  ret void
}
;--- layout
target datalayout = "e-m:e-p270:32:32-p:64:64:64:32-i64:64-f80:128-n8:16:32-a:0:32-S128-Fn8-ni:1-A5"
;--- layout-letter
target datalayout = "e-x86" ; error data-layout: `x86`
;--- layout-empty
target datalayout = "e-" ; error data-layout: an empty one
;--- layout-bytes
target datalayout = "i64:4" ; error data-layout: power of two
;--- layout-pointer
target datalayout = "p:64" ; error data-layout: as in `p:64:64`
;--- layout-preferred
target datalayout = "i64:64:32" ; error data-layout: preferred
;--- layout-space
target datalayout = "A16777216" ; error data-layout: 2^24
;--- layout-mangling
target datalayout = "m:q" ; error data-layout: `m:e`
;--- import-definition
@a = dllimport global i8 0 ; error linkage: defines
;--- import-hidden
declare hidden dllimport void @f() ; error linkage: `hidden`
;--- export-hidden
declare hidden dllexport void @f() ; warning linkage: LLVM 16 rejects this
;--- alias-of-weak-alias
@a = global i8 0
@b = weak alias i8, i8* @a
@c = alias i8, i8* @b ; error linkage: replaced
;--- alias-of-odr-alias
@a = global i8 0
@b = weak_odr alias i8, i8* @a
@c = alias i8, i8* @b
;--- alias-not-emitted
@a = available_externally global i8 0
@b = alias i8, i8* @a ; error linkage: not emitted
;--- resolver
define void ()* @r() {
  ret void ()* null
}
@i = ifunc void (), void ()* ()* @r
;--- resolver-declared
declare void ()* @r()
@i = ifunc void (), void ()* ()* @r ; warning linkage: LLVM 15 rejects this
;--- resolver-computed
@i = ifunc void (), ptr inttoptr (i64 4 to ptr) ; error linkage: computed
;--- resolver-result
define i8 @r() {
  ret i8 0
}
@i = ifunc void (), ptr @r ; error linkage: a pointer
;--- resolver-linkage
define void ()* @r() {
  ret void ()* null
}
@i = extern_weak ifunc void (), void ()* ()* @r ; warning linkage: LLVM 15 rejects this
;--- used
@llvm.used = appending global [1 x ptr] [ptr @a]
@a = global ptr @llvm.used ; warning linkage: LLVM 17 rejects this
;--- kernel
declare amdgpu_kernel void @f(i8* byval(i8)) ; error invalid-attribute: `byval`
;--- vscale-zero
declare void @f() vscale_range(0, 2) ; warning invalid-attribute: LLVM 14 rejects this
;--- vscale-odd
declare void @f() vscale_range(3, 3) ; warning invalid-attribute: LLVM 17 rejects this
;--- string-values
declare void @f() "sign-return-address"="all" "denormal-fp-math"="ieee,dynamic"
;--- value-of-sign-return-address
declare void @f() "sign-return-address"="x" ; warning invalid-attribute: LLVM 18 rejects this
;--- value-of-sign-return-address-key
declare void @f() "sign-return-address-key"="x" ; warning invalid-attribute: LLVM 18 rejects this
;--- value-of-branch-target-enforcement
declare void @f() "branch-target-enforcement"="x" ; warning invalid-attribute: LLVM 18 rejects this
;--- value-of-guarded-control-stack
declare void @f() "guarded-control-stack"="x" ; warning invalid-attribute: LLVM 19 rejects this
;--- value-of-denormal-fp-math
declare void @f() "denormal-fp-math"="x" ; warning invalid-attribute: LLVM 20 rejects this
;--- value-of-patchable-function-entry-section
declare void @f() "patchable-function-entry-section"="" ; warning invalid-attribute: LLVM 21 rejects this
;--- value-of-alloc-variant-zeroed
declare void @f() "alloc-variant-zeroed"="" ; warning invalid-attribute: LLVM 21 rejects this
;--- summary
^0 = gv: (name: "f") ; error linkage: does not have
;--- order-sound
@a = global i8 0
@b = global i8* @a
@c = global i8* @a
uselistorder i8* @a, { 1, 0 }
;--- order-count
@a = global i8 0
@b = global i8* @a
@c = global i8* @a
uselistorder i8* @a, { 1, 0, 2 } ; error use-list-order: 2 uses
;--- order-label
define void @f() {
  ret void
}
uselistorder_bb @f, %a, { 1, 0 } ; error use-list-order: no block
;--- order-local
define void @f(i8 %a) {
  add i8 %a, %a
  ret void
  uselistorder i8 %a, { 1, 0 }
}
;--- order-local-count
define void @f(i8 %a) {
  add i8 %a, 0
  ret void
  uselistorder i8 %a, { 1, 0 } ; error use-list-order: 1 use
}
;--- order-early
define void @f(i8 %a) {
  add i8 %a, %a
  uselistorder i8 %a, { 1, 0 } ; error use-list-order: last block
  ret void
}
;--- a-broken-layout-costs-only-its-line
target datalayout = 64 ; error syntax: a string
@g = global i8 0
;--- a-broken-triple-costs-only-its-line
target triple = 64 ; error syntax: a string
@g = global i8 0
