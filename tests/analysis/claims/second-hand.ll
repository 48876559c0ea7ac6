; Pointers that are more than they seem: null plus an offset, an argument that comes back, a global that `new` changes.
; Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-i64:64-n8:16:32:64-S128"

@sink = global ptr null

declare ptr @malloc(i64)
declare void @free(ptr)
declare noalias ptr @_Znwm(i64)
declare void @unseen(ptr)

define i1 @below(ptr %p, ptr %base, i64 %k) {
  %q = getelementptr i8, ptr %base, i64 %k
  %less = icmp ult ptr %p, %q
  ret i1 %less
}

define i1 @below_number(ptr %p, i64 %k) {
  %less = call i1 @below(ptr %p, ptr null, i64 %k)
  ret i1 %less
}

define i1 @same(ptr %p, ptr %q) {
  %equal = icmp eq ptr %p, %q
  ret i1 %equal
}

define ptr @number(i64 %k) {
  %q = call ptr @shift(ptr null, i64 %k)
  ret ptr %q
}

define ptr @shift(ptr %base, i64 %k) {
  %q = getelementptr i8, ptr %base, i64 %k
  ret ptr %q
}

; HEAP @from_null %tested yes -- it is compared with null itself
; HEAP @from_null %callee no -- null plus an offset is any address, so a search finds this one
; HEAP @from_null %deeper no -- the same, where the callee has the null
; HEAP @from_null %result no -- the same, where a callee hands the sum back
define void @from_null(i64 %k) {
  %tested = call ptr @malloc(i64 8)
  %a = call i1 @same(ptr %tested, ptr null)
  %callee = call ptr @malloc(i64 8)
  %b = call i1 @below(ptr %callee, ptr null, i64 %k)
  %deeper = call ptr @malloc(i64 8)
  %c = call i1 @below_number(ptr %deeper, i64 %k)
  %result = call ptr @malloc(i64 8)
  %sum = call ptr @number(i64 %k)
  %d = icmp ult ptr %result, %sum
  ret void
}

; FACT @inside_or_null ret noalias yes -- within bounds, null gives no other address
define ptr @inside_or_null(i1 %c) {
  %m = call ptr @malloc(i64 16)
  %base = select i1 %c, ptr %m, ptr null
  %q = getelementptr inbounds i8, ptr %base, i64 8
  ret ptr %q
}

; FACT @anywhere ret noalias no -- it may equal a global
define ptr @anywhere(i1 %c, i64 %k) {
  %m = call ptr @malloc(i64 16)
  %base = select i1 %c, ptr %m, ptr null
  %q = getelementptr i8, ptr %base, i64 %k
  ret ptr %q
}

define void @idle() {
  ret void
}

; FACT @calls_or_fails nounwind yes -- a call of null is undefined
define void @calls_or_fails(i1 %c) {
  %f = select i1 %c, ptr @idle, ptr null
  call void %f()
  ret void
}

; FACT @calls_a_number nounwind no -- any function may lie there
define void @calls_a_number(i64 %k) {
  %f = call ptr @number(i64 %k)
  call void %f()
  ret void
}

define void @links(ptr %p, ptr %to) memory(argmem: readwrite) {
  store ptr %p, ptr %to
  ret void
}

; FACT @only_linked memory none -- the callee writes the slot alone
define void @only_linked(ptr %p) {
  %slot = alloca ptr
  call void @links(ptr %p, ptr %slot)
  ret void
}

define void @reloads(ptr %p, ptr %to, ptr %from) memory(argmem: readwrite) {
  store ptr %p, ptr %to
  %copy = load ptr, ptr %from
  store i32 7, ptr %copy
  ret void
}

; FACT @reloaded memory argmem: write -- the copy is based on the argument, so `argmem` covers its store
define void @reloaded(ptr %p) {
  %slot = alloca ptr
  call void @reloads(ptr %p, ptr %slot, ptr %slot)
  ret void
}

define void @lends(ptr %p, ptr %to, ptr %from) memory(argmem: readwrite) {
  store ptr %p, ptr %to
  call void @unseen(ptr %from)
  ret void
}

; FACT @lent memory argmem: readwrite -- unseen code may load the copy
define void @lent(ptr %p) {
  %slot = alloca ptr
  call void @lends(ptr %p, ptr %slot, ptr %slot)
  ret void
}

define ptr @identity(ptr %p) {
  ret ptr %p
}

define void @maps(ptr %p, ptr %f) memory(argmem: readwrite) {
  %copy = call ptr %f(ptr %p)
  store i32 7, ptr %copy
  ret void
}

; FACT @mapped memory argmem: readwrite -- the callback hands the argument back
define void @mapped(ptr %p) {
  call void @maps(ptr %p, ptr @identity)
  ret void
}

; LOCAL @handled %kept yes -- `malloc` runs none of the program's code
; LOCAL @handled %taken no -- the handler of `new` may take it and leave null
define void @handled() nounwind {
  %kept = call ptr @malloc(i64 8)
  store ptr %kept, ptr @sink
  %plain = call ptr @malloc(i64 8)
  %a = load ptr, ptr @sink
  call void @free(ptr %a)
  %taken = call ptr @malloc(i64 8)
  store ptr %taken, ptr @sink
  %new = call ptr @_Znwm(i64 8)
  %b = load ptr, ptr @sink
  call void @free(ptr %b)
  ret void
}
