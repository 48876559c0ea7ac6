; Addresses that are not where they seem: masked away, cut in half, or aligned at another place.
; Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-p270:32:32-i16:32-i64:64-n8:16:32:64-S128"

@number = global i64 0

declare ptr @malloc(i64)
declare noalias ptr @tagged(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="tagged"

; LOCAL @masked %low yes -- the difference is its place in a page
; LOCAL @masked %all no -- the difference is its address
; LOCAL @masked %any no -- and so it may be here
define void @masked(i64 %mask) {
  %low = call ptr @malloc(i64 4096)
  %low.base = call ptr @llvm.ptrmask.p0.i64(ptr %low, i64 -4096)
  %a = ptrtoint ptr %low to i64
  %b = ptrtoint ptr %low.base to i64
  %ab = sub i64 %a, %b
  store i64 %ab, ptr @number
  %all = call ptr @malloc(i64 4096)
  %all.base = call ptr @llvm.ptrmask.p0.i64(ptr %all, i64 0)
  %c = ptrtoint ptr %all to i64
  %d = ptrtoint ptr %all.base to i64
  %cd = sub i64 %c, %d
  store i64 %cd, ptr @number
  %any = call ptr @malloc(i64 4096)
  %any.base = call ptr @llvm.ptrmask.p0.i64(ptr %any, i64 %mask)
  %e = ptrtoint ptr %any to i64
  %f = ptrtoint ptr %any.base to i64
  %ef = sub i64 %e, %f
  store i64 %ef, ptr @number
  ret void
}

; FACT @tests %whole captures address_is_null
; FACT @tests %halved captures address, provenance -- its upper half is tested
define i1 @tests(ptr %whole, ptr %halved) {
  %first = alloca ptr
  store ptr %whole, ptr %first
  %again = load ptr, ptr %first
  %one = icmp eq ptr %again, null
  %second = alloca ptr
  store ptr %halved, ptr %second
  %at = getelementptr inbounds i8, ptr %second, i64 4
  %half = load ptr addrspace(270), ptr %at, align 4
  %other = icmp eq ptr addrspace(270) %half, null
  %both = and i1 %one, %other
  ret i1 %both
}

; FACT @unstated %loaded align 4 -- a load takes the layout's
; FACT @unstated %added align 2 -- these take the size
; FACT @unstated %swapped align 2
define void @unstated(ptr %loaded, ptr %added, ptr %swapped) {
  %a = load i16, ptr %loaded
  %b = atomicrmw add ptr %added, i16 1 monotonic
  %c = cmpxchg ptr %swapped, i16 1, i16 2 monotonic monotonic
  ret void
}

define void @fill_payload(ptr %object) {
  %payload = getelementptr inbounds i8, ptr %object, i64 8
  store <4 x i32> zeroinitializer, ptr %payload, align 16
  ret void
}

; HEAP @payloads %even yes -- an aligned start aligns this place too
; HEAP @payloads %odd no -- the allocator may give 8 past a multiple of 16, which no slot is
; HEAP @payloads %indexed no -- the index may be 8
; HEAP @payloads %passed no -- the callee counts on the same
; HEAP @payloads %stated yes -- its start has all that is asked, so the index is a multiple
define void @payloads(i64 %index) {
  %even = call ptr @tagged(i64 32)
  %a = getelementptr inbounds i8, ptr %even, i64 16
  store <4 x i32> zeroinitializer, ptr %a, align 16
  %odd = call ptr @tagged(i64 32)
  %b = getelementptr inbounds i8, ptr %odd, i64 8
  store <4 x i32> zeroinitializer, ptr %b, align 16
  %indexed = call ptr @tagged(i64 32)
  %c = getelementptr inbounds i8, ptr %indexed, i64 %index
  store <4 x i32> zeroinitializer, ptr %c, align 16
  %passed = call ptr @tagged(i64 32)
  call void @fill_payload(ptr %passed)
  %stated = call align 16 ptr @tagged(i64 32)
  %d = getelementptr inbounds i8, ptr %stated, i64 %index
  store <4 x i32> zeroinitializer, ptr %d, align 16
  ret void
}
