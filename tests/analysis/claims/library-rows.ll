; The searches and copies of the C library that LLVM knows least, and those of the C++ string.
; Model-labelled from the C and POSIX standards and the LangRef of LLVM 22.
target datalayout = "e-i64:64-n8:16:32:64-S128"

@sink = global ptr null

declare ptr @malloc(i64)
declare ptr @memmem(ptr, i64, ptr, i64)
declare ptr @memccpy(ptr, ptr, i32, i64)
declare ptr @strchrnul(ptr, i32)
declare ptr @wcschr(ptr, i32)
declare ptr @wcsrchr(ptr, i32)
declare ptr @wcscpy(ptr, ptr)
declare i32 @wcscmp(ptr, ptr)
declare i32 @wcsncmp(ptr, ptr, i64)
declare i64 @mbstowcs(ptr, ptr, i64)
declare i64 @wcstombs(ptr, ptr, i64)
declare i64 @strxfrm(ptr, ptr, i64)
declare i32 @fflush(ptr)
declare i32 @_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7compareEPKc(ptr, ptr)
declare i32 @_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7compareERKS4_(ptr, ptr)
declare void @_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE12_M_constructEmc(ptr, i64, i8)

; FACT @found %needle captures none
; FACT @found %haystack captures address, provenance -- the result lies in it
; FACT @found %text captures address, provenance
; FACT @found %first captures address, provenance
; FACT @found %last captures address, provenance
define void @found(ptr %haystack, ptr %needle, ptr %text, ptr %first, ptr %last) {
  %a = call ptr @memmem(ptr %haystack, i64 8, ptr %needle, i64 2)
  store ptr %a, ptr @sink
  %b = call ptr @strchrnul(ptr %text, i32 44)
  store ptr %b, ptr @sink
  %c = call ptr @wcschr(ptr %first, i32 44)
  store ptr %c, ptr @sink
  %d = call ptr @wcsrchr(ptr %last, i32 44)
  store ptr %d, ptr @sink
  ret void
}

; FACT @only_looks memory argmem: read
; FACT @only_looks %a captures none
; FACT @only_looks %b captures none
define void @only_looks(ptr %a, ptr %b) {
  call ptr @memmem(ptr %a, i64 8, ptr %b, i64 2)
  call ptr @strchrnul(ptr %a, i32 44)
  call ptr @wcschr(ptr %a, i32 44)
  call ptr @wcsrchr(ptr %a, i32 44)
  call i32 @wcscmp(ptr %a, ptr %b)
  call i32 @wcsncmp(ptr %a, ptr %b, i64 2)
  ret void
}

; FACT @copied %from captures none
; FACT @copied %bytes captures address, provenance -- the result lies in it
; FACT @copied %wide captures address, provenance
; FACT @copied memory write, argmem: readwrite, inaccessiblemem: none
define void @copied(ptr %bytes, ptr %wide, ptr %from) {
  %a = call ptr @memccpy(ptr %bytes, ptr %from, i32 0, i64 8)
  store ptr %a, ptr @sink
  %b = call ptr @wcscpy(ptr %wide, ptr %from)
  store ptr %b, ptr @sink
  ret void
}

; LOCAL @carried %held no -- the copy may take its bytes along
define void @carried(ptr %out) {
  %slot = alloca ptr
  %held = call ptr @malloc(i64 8)
  store ptr %held, ptr %slot
  call ptr @memccpy(ptr %out, ptr %slot, i32 255, i64 8)
  ret void
}

; FACT @converted %to captures address_is_null -- for null they give the whole length
; FACT @converted %from captures none
; FACT @converted nofree no -- the locale's last converter may be freed
define void @converted(ptr %to, ptr %from) {
  call i64 @mbstowcs(ptr %to, ptr %from, i64 8)
  call i64 @wcstombs(ptr %to, ptr %from, i64 8)
  call i64 @strxfrm(ptr %to, ptr %from, i64 8)
  ret void
}

; FACT @flushed %stream captures address_is_null -- null flushes every stream
; FACT @flushed %to captures none -- it may be null only where nothing is written, and the result is the same
define void @flushed(ptr %stream, ptr %to, ptr %from) {
  call i32 @fflush(ptr %stream)
  call i64 @strxfrm(ptr %to, ptr %from, i64 0)
  ret void
}

; LOCAL @compared %own yes
; LOCAL @compared %other yes
; LOCAL @compared %inner no -- the characters are read as plain bytes
define void @compared(ptr %text) {
  %s = alloca [4 x ptr]
  %t = alloca [4 x ptr]
  %own = call ptr @malloc(i64 32)
  store ptr %own, ptr %s
  %other = call ptr @malloc(i64 32)
  store ptr %other, ptr %t
  %inner = call ptr @malloc(i64 32)
  store ptr %inner, ptr %other
  call i32 @_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7compareEPKc(ptr %s, ptr %text)
  call i32 @_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7compareERKS4_(ptr %s, ptr %t)
  ret void
}

; LOCAL @filled %kept yes -- the string that is built keeps to itself
; LOCAL @filled %left no -- the caller's string may still point to it
define void @filled(ptr %theirs) {
  %s = alloca [4 x ptr]
  %kept = call ptr @malloc(i64 32)
  store ptr %kept, ptr %s
  call void @_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE12_M_constructEmc(ptr %s, i64 4, i8 32)
  %left = call ptr @malloc(i64 32)
  store ptr %left, ptr %theirs
  call void @_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE12_M_constructEmc(ptr %theirs, i64 4, i8 32)
  ret void
}
