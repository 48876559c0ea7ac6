; Pointers that a search gives back, and strings that the C++ library looks at.
; Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-i64:64-n8:16:32:64-S128"

@sink = global ptr null

declare ptr @malloc(i64)
declare ptr @strchr(ptr, i32)
declare ptr @somewhere(ptr captures(ret: address, provenance)) nofree
declare i64 @strftime(ptr, i64, ptr, ptr)
declare i64 @_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE4findEPKcmm(ptr, ptr, i64, i64)
declare void @_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE8_M_eraseEmm(ptr, i64, i64)
declare void @_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE4swapERS4_(ptr, ptr)

; HEAP @tested %found yes -- the result is null or lies in the object
; HEAP @tested %field yes -- and so does this
; HEAP @tested %wild no -- the sum may wrap to null
; HEAP @tested %below no -- the difference may be null
; HEAP @tested %unseen no -- the callee may add anything
define void @tested(i64 %n, ptr %out) {
  %found = call ptr @malloc(i64 8)
  %a = call ptr @strchr(ptr %found, i32 44)
  %a.null = icmp eq ptr %a, null
  store i1 %a.null, ptr %out
  %field = call ptr @malloc(i64 8)
  %b = getelementptr inbounds i8, ptr %field, i64 4
  %b.null = icmp eq ptr %b, null
  store i1 %b.null, ptr %out
  %wild = call ptr @malloc(i64 8)
  %c = getelementptr i8, ptr %wild, i64 %n
  %c.null = icmp eq ptr %c, null
  store i1 %c.null, ptr %out
  %below = call ptr @malloc(i64 8)
  %d = getelementptr nusw i8, ptr %below, i64 -4096
  %d.null = icmp eq ptr %d, null
  store i1 %d.null, ptr %out
  %unseen = call ptr @malloc(i64 8)
  %e = call ptr @somewhere(ptr %unseen)
  %e.null = icmp eq ptr %e, null
  store i1 %e.null, ptr %out
  ret void
}

; FACT @searched %p captures address -- as in LLVM, an attribute counts any shifted test
define i1 @searched(ptr %p) {
  %a = call ptr @strchr(ptr %p, i32 44)
  %null = icmp eq ptr %a, null
  ret i1 %null
}

; LOCAL @fields %before yes -- the search starts past its field
; LOCAL @fields %behind no -- its bytes are compared
define void @fields() {
  %s = alloca [3 x ptr]
  %before = call ptr @malloc(i64 8)
  store ptr %before, ptr %s
  %behind = call ptr @malloc(i64 8)
  %last = getelementptr inbounds i8, ptr %s, i64 16
  store ptr %behind, ptr %last
  %text = getelementptr inbounds i8, ptr %s, i64 8
  %a = call ptr @strchr(ptr %text, i32 44)
  %c = load i8, ptr %a
  ret void
}

; HEAP @dated %text yes -- it is only written
; HEAP @dated %zone no -- the library may follow the pointer in the time
define void @dated(ptr %format) {
  %time = alloca [8 x ptr]
  %zone = call ptr @malloc(i64 8)
  store ptr %zone, ptr %time
  %text = call ptr @malloc(i64 64)
  call i64 @strftime(ptr %text, i64 64, ptr %format, ptr %time)
  ret void
}

; LOCAL @strings %read yes -- it is searched and shortened in place
; LOCAL @strings %swapped no -- irls has no rule for this routine
define void @strings(ptr %wanted, ptr %other) {
  %s = alloca [4 x ptr]
  %read = call ptr @malloc(i64 32)
  store ptr %read, ptr %s
  %at = call i64 @_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE4findEPKcmm(ptr %s, ptr %wanted, i64 0, i64 2)
  call void @_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE8_M_eraseEmm(ptr %s, i64 %at, i64 2)
  %t = alloca [4 x ptr]
  %swapped = call ptr @malloc(i64 32)
  store ptr %swapped, ptr %t
  call void @_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE4swapERS4_(ptr %t, ptr %other)
  ret void
}

; LOCAL @offsets %accessed yes -- the difference is an index of an access, which must stay in its own object
; LOCAL @offsets %stored no -- the sum has its address
define i8 @offsets(ptr %base) {
  %accessed = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %accessed to i64
  %b = ptrtoint ptr %base to i64
  %ab = sub i64 %a, %b
  %even = and i64 %ab, 1
  %at = getelementptr i8, ptr %base, i64 %even
  %c = load i8, ptr %at
  %stored = call ptr @malloc(i64 8)
  %d = ptrtoint ptr %stored to i64
  %e = ptrtoint ptr %base to i64
  %de = sub i64 %d, %e
  %there = getelementptr i8, ptr %base, i64 %de
  store ptr %there, ptr @sink
  ret i8 %c
}
