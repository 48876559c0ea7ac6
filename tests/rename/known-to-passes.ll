; RENAME @f sinpi REFUSED belong to LLVM
; RENAME @f _Z3powff REFUSED belong to OpenCL's library
; RENAME @f _Z5powerff GIVES @_Z5powerff(
; RENAME @f _Z6logoffv GIVES @_Z6logoffv(
; RENAME @f _Z7logfilev GIVES @_Z7logfilev(
; RENAME !list clang.arc.retainAutoreleasedReturnValueMarker REFUSED belong to LLVM
; RENAME !list my.list GIVES !my.list =
define float @f(float %x, float %y) {
  ret float %x
}

!list = !{}
