; Pointers that pass through integers, and choices between fields. Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-i64:64-n8:16:32:64-S128"

@sink = global ptr null
@number = global i64 0
@word = constant [5 x i8] c"%7s\0A\00"
@allocating = constant [5 x i8] c"%7ms\00"

declare ptr @malloc(i64) nounwind willreturn
declare void @free(ptr) nounwind willreturn
declare i32 @__isoc99_sscanf(ptr, ptr, ...)
declare ptr @strtok_r(ptr, ptr, ptr)
declare i32 @posix_memalign(ptr, i64, i64)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @touch(ptr captures(none)) nofree nounwind willreturn

; LOCAL @round_trip %kept yes -- its bits are merged, tested and turned back, and go nowhere
; LOCAL @round_trip %published no -- the pointer that is made from its bits is published
; LOCAL @round_trip %masked no -- arithmetic on its bits is not followed
; FACT @round_trip %p captures address, provenance -- `ptrtoint` is a capture all the same
define void @round_trip(ptr %p, i1 %c) {
  %kept = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %kept to i64
  %b = select i1 %c, i64 %a, i64 4
  %null = icmp eq i64 %b, 0
  %back = inttoptr i64 %b to ptr
  store i8 0, ptr %back
  %published = call ptr @malloc(i64 8)
  %d = ptrtoint ptr %published to i64
  %e = select i1 %c, i64 %d, i64 4
  %again = inttoptr i64 %e to ptr
  store ptr %again, ptr @sink
  %masked = call ptr @malloc(i64 8)
  %f = ptrtoint ptr %masked to i64
  %g = or i64 %f, 1
  store i64 %g, ptr @number
  %h = ptrtoint ptr %p to i64
  ret void
}

define void @ignores(ptr %s) {
  ret void
}

define void @publishes(ptr %s) {
  %x = load ptr, ptr %s
  store ptr %x, ptr @sink
  ret void
}

; LOCAL @stored_bits %kept yes -- nothing loads its bits
; LOCAL @stored_bits %published no -- its bits are loaded as a pointer, and published
; LOCAL @stored_bits %global no -- its bits are stored to a global
define void @stored_bits() {
  %s = alloca i64
  %t = alloca i64
  %kept = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %kept to i64
  store i64 %a, ptr %s
  call void @ignores(ptr %s)
  %published = call ptr @malloc(i64 8)
  %b = ptrtoint ptr %published to i64
  store i64 %b, ptr %t
  call void @publishes(ptr %t)
  %global = call ptr @malloc(i64 8)
  %c = ptrtoint ptr %global to i64
  store i64 %c, ptr @number
  ret void
}

; LOCAL @lengths %a yes -- its distance from another object is only a length
; LOCAL @lengths %c no -- with the address of `@sink`, the distance that is stored gives it back
define void @lengths(ptr %out) {
  %a = call ptr @malloc(i64 8)
  %b = call ptr @malloc(i64 8)
  %c = call ptr @malloc(i64 8)
  %x = ptrtoint ptr %a to i64
  %y = ptrtoint ptr %b to i64
  %length = sub i64 %x, %y
  %half = ashr i64 %length, 1
  call void @llvm.memset.p0.i64(ptr %out, i8 0, i64 %half, i1 false)
  %z = ptrtoint ptr %c to i64
  %w = ptrtoint ptr @sink to i64
  %distance = sub i64 %z, %w
  %twice = shl i64 %distance, 1
  store i64 %twice, ptr @number
  ret void
}

define void @number_or_pointer(ptr %result, ptr %p, i1 %c) {
  br i1 %c, label %number, label %pointer
number:
  store i64 1, ptr %result
  ret void
pointer:
  store ptr %p, ptr %result
  ret void
}

; FACT @unions %tested captures address -- the word that may hold it is only compared
; FACT @unions %added captures address, provenance -- the word that may hold it is computed with and stored
define i1 @unions(ptr %tested, ptr %added, i1 %c) {
  %s = alloca i64
  %t = alloca i64
  call void @number_or_pointer(ptr %s, ptr %tested, i1 %c)
  call void @number_or_pointer(ptr %t, ptr %added, i1 %c)
  %a = load i64, ptr %s
  %b = load i64, ptr %t
  %sum = add i64 %b, 1
  store i64 %sum, ptr @number
  %one = icmp eq i64 %a, 1
  ret i1 %one
}

define void @sets(ptr %s, i64 %n) {
  store i64 %n, ptr %s
  ret void
}

; FACT @made_from_a_number memory readwrite, inaccessiblemem: none -- a pointer that is loaded from a number may be any
define void @made_from_a_number(i64 %n) {
  %s = alloca ptr
  call void @sets(ptr %s, i64 %n)
  %p = load ptr, ptr %s
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}

define void @publishes_third(ptr %s) {
  %at = getelementptr inbounds i8, ptr %s, i64 16
  call void @publishes(ptr %at)
  ret void
}

; FACT @children %p captures none -- it goes to the first or the second field
; FACT @children %q captures address, provenance -- it goes to the first or the third
define void @children(ptr %p, ptr %q, i1 %c) {
  %s = alloca [3 x ptr]
  %side = zext i1 %c to i64
  %near = getelementptr inbounds ptr, ptr %s, i64 %side
  store ptr %p, ptr %near
  %third = getelementptr inbounds i8, ptr %s, i64 16
  %far = select i1 %c, ptr %s, ptr %third
  store ptr %q, ptr %far
  call void @publishes_third(ptr %s)
  ret void
}

; HEAP @scans %m yes -- `%s` only writes it
; LOCAL @scans %n no -- irls does not know `%ms`
define void @scans(ptr %text) {
  %m = call ptr @malloc(i64 8)
  %n = call ptr @malloc(i64 8)
  %a = call i32 (ptr, ptr, ...) @__isoc99_sscanf(ptr %text, ptr @word, ptr %m)
  %b = call i32 (ptr, ptr, ...) @__isoc99_sscanf(ptr %text, ptr @allocating, ptr %n)
  ret void
}

; LOCAL @tokens %here yes -- its tokens stay here
; LOCAL @tokens %there no -- its second token is returned
define ptr @tokens() {
  %save = alloca ptr
  %other = alloca ptr
  %here = call ptr @malloc(i64 8)
  %there = call ptr @malloc(i64 8)
  %a = call ptr @strtok_r(ptr %here, ptr @word, ptr %save)
  %b = call ptr @strtok_r(ptr %there, ptr @word, ptr %other)
  %c = call ptr @strtok_r(ptr null, ptr @word, ptr %other)
  ret ptr %c
}

; LOCAL @aligned %here yes -- it is stored to a local
; LOCAL @aligned %there no -- it is stored to the caller's memory
define void @aligned(ptr %out) {
  %slot = alloca ptr
  %here = call i32 @posix_memalign(ptr %slot, i64 64, i64 64)
  %there = call i32 @posix_memalign(ptr %out, i64 64, i64 64)
  ret void
}

; HEAP @promised_by_the_call %m yes -- whatever is called, the call promises to keep and free nothing
; HEAP @promised_by_the_call %n no -- it may come back in the result
define ptr @promised_by_the_call(ptr %callee) {
  %m = call ptr @malloc(i64 8)
  %n = call ptr @malloc(i64 8)
  %r = call ptr %callee(ptr captures(none) nofree %m, ptr captures(ret: address, provenance) nofree %n)
  ret ptr %r
}

; LOCAL @trip_count %m yes -- a constant beside the difference tells nothing more
; LOCAL @trip_count %shown no -- the shifted address is also stored
; LOCAL @trip_count %summed no -- the sum of two addresses tells both
; LOCAL @trip_count %varied no -- the addend is no constant
define void @trip_count(i64 %n, ptr %out) {
  %m = call ptr @malloc(i64 %n)
  %m.end = getelementptr inbounds i8, ptr %m, i64 %n
  %a = ptrtoint ptr %m.end to i64
  %b = ptrtoint ptr %m to i64
  %a.last = add i64 %a, -4
  %ab = sub i64 %a.last, %b
  store i64 %ab, ptr %out
  %shown = call ptr @malloc(i64 %n)
  %c = ptrtoint ptr %shown to i64
  %c.last = add i64 %c, -4
  %cc = sub i64 %c.last, %c
  store i64 %c.last, ptr %out
  %summed = call ptr @malloc(i64 %n)
  %d = ptrtoint ptr %summed to i64
  %d.last = add i64 %d, -4
  %dd = add i64 %d.last, %d
  store i64 %dd, ptr %out
  %varied = call ptr @malloc(i64 %n)
  %e = ptrtoint ptr %varied to i64
  %e.twice = add i64 %e, %e
  %ee = sub i64 %e.twice, %e
  store i64 %ee, ptr %out
  ret void
}
