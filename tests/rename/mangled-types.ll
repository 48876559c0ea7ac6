; RENAME %pair couple GIVES declare %couple @llvm.ssa.copy.s_pairs(%couple)
; RENAME %0 single GIVES declare %single @llvm.ssa.copy.s_s.0(%single)
; An intrinsic's name spells its types, but LLVM derives that part afresh from the declaration.
%pair = type { i32, i32 }
%0 = type { i8 }

declare %pair @llvm.ssa.copy.s_pairs(%pair)
declare %0 @llvm.ssa.copy.s_s.0(%0)

define %pair @f(%pair %p, %0 %q) {
  %a = call %pair @llvm.ssa.copy.s_pairs(%pair %p)
  %b = call %0 @llvm.ssa.copy.s_s.0(%0 %q)
  ret %pair %a
}
