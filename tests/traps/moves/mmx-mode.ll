; From an MMX instruction until `emms`, x87 arithmetic gives NaN. LLVM's attributes do not say so.
target triple = "x86_64-unknown-linux-gnu"

; MOVE @left_on A B no -- the addition would enter MMX mode again
define <1 x i64> @left_on(<1 x i64> %a) {
  %r = call <1 x i64> @llvm.x86.mmx.padd.d(<1 x i64> %a, <1 x i64> %a) ; <A>
  call void @llvm.x86.mmx.emms()
  ret <1 x i64> %r ; <B>
}

; MOVE @entered A B no -- this SSSE3 intrinsic works on MMX registers
define i1 @entered(<1 x i64> %a, x86_fp80 %x) {
  %c = fcmp olt x86_fp80 %x, 0xK00000000000000000000 ; <A>
  %r = call <1 x i64> @llvm.x86.ssse3.pshuf.b(<1 x i64> %a, <1 x i64> %a)
  call void @llvm.x86.mmx.emms() ; <B>
  ret i1 %c
}

; MOVE @wide A B yes -- its twin works on XMM registers
define i1 @wide(<16 x i8> %a, x86_fp80 %x) {
  %c = fcmp olt x86_fp80 %x, 0xK00000000000000000000 ; <A>
  %r = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %a, <16 x i8> %a)
  ret i1 %c ; <B>
}

; MOVE @in_assembly A B no -- MMX mode has not ended there
; MOVE @in_assembly A C yes -- that assembly is SSE
define x86_fp80 @in_assembly(i32 %k) {
  call void asm sideeffect "pxor %mm0, %mm0", "~{mm0}"()
  call void asm sideeffect "nop\0Aemms", ""() ; <B>
  call void asm sideeffect "pxor %xmm0, %xmm0", "~{xmm0}"() ; <C>
  %x = sitofp i32 %k to x86_fp80 ; <A>
  ret x86_fp80 %x
}

; MOVE @by_constraint A B no -- `y` is an MMX register
define x86_fp80 @by_constraint(i32 %k, <1 x i64> %a) {
  %x = sitofp i32 %k to x86_fp80 ; <A>
  %r = call <1 x i64> asm "paddd $0, $0", "=y,0"(<1 x i64> %a)
  call void @llvm.x86.mmx.emms() ; <B>
  ret x86_fp80 %x
}

define internal void @empty() alwaysinline {
  call void @llvm.x86.mmx.emms()
  ret void
}

; MOVE @wrapped A B no -- the callee ends MMX mode
; MOVE @wrapped A C yes -- MMX mode has ended by then
define x86_fp80 @wrapped(i32 %k) {
  call void @empty() ; <B>
  %n = add i32 %k, 1 ; <C>
  %x = sitofp i32 %k to x86_fp80 ; <A>
  ret x86_fp80 %x
}

; MOVE @without_sse A B no -- here a `double` is computed by x87 too
define double @without_sse(i32 %k) "target-features"="+mmx,-sse,-sse2" {
  call void @empty() ; <B>
  %x = sitofp i32 %k to double ; <A>
  ret double %x
}
