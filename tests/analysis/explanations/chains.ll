; `; WHY @f [%p] text => A B` wants a paragraph that holds the text, and whose links go to the lines marked <A>, <B>.
@sink = global ptr null
@buffer = global [64 x i8] zeroinitializer, align 32 ; <buffer>

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @fill(i32, ptr captures(none)) nounwind willreturn
declare void @throws(ptr)
declare ptr @__kmpc_alloc_shared(i64)

define void @inner(ptr %p) {
  store ptr %p, ptr @sink ; <store>
  ret void
}

define void @middle(ptr %p) {
  call void @inner(ptr %p) ; <middle>
  ret void
}

; WHY @long_way %p Captures `address, provenance`: in `@inner`, `%p` is stored => long middle store
define void @long_way(ptr %p) {
  call void @middle(ptr %p) ; <long>
  ret void
}

; WHY @both_ways %p Earliest capture => first
define void @both_ways(ptr %p) {
  call void @middle(ptr %p) ; <first>
  call void @inner(ptr %p)
  ret void
}

define void @drops(ptr %p) {
  call void @free(ptr %p) ; <free>
  ret void
}

define void @drops_later(ptr %p) {
  call void @drops(ptr %p)
  ret void
}

; WHY @shortest Not `nofree`: in `@drops`, `@free` frees => short free
define void @shortest(ptr %p, ptr %q) {
  call void @drops_later(ptr %p)
  call void @drops(ptr %q) ; <short>
  ret void
}

; WHY @lacking %m but `@fill` is only declared, and does not say `nofree` on parameter 2 => fill fill malloc
; WHY @lacking Could not tell `nosync` => malloc
define void @lacking() {
  %m = call ptr @malloc(i64 8) ; <malloc>
  call void @fill(i32 0, ptr %m) ; <fill>
  ret void
}

; WHY @skipped %m stays on the heap => throws throws throws
define void @skipped() {
  %m = call ptr @malloc(i64 8)
  call void @throws(ptr %m) ; <throws>
  call void @free(ptr %m)
  ret void
}

; WHY @globalized %m stays globalized => shared shared alloc shared
define void @globalized() {
  %m = call ptr @__kmpc_alloc_shared(i64 8) ; <alloc>
  call void @throws(ptr %m) ; <shared>
  ret void
}

; WHY @replaceable so the linker may pick another body =>
define linkonce_odr void @replaceable(ptr %p) {
  ret void
}

; WHY @relies %p `address, provenance`: `%p` is an argument here, but `@replaceable` is `linkonce_odr` => relies relies
define void @relies(ptr %p) {
  call void @replaceable(ptr %p) ; <relies>
  ret void
}

; WHY @ping Not `norecurse` => ping
; WHY @ping Could not tell `willreturn` => ping
define void @ping() {
  call void @pong() ; <ping>
  ret void
}

define void @pong() {
  call void @ping()
  ret void
}

; WHY @needs %p `%p` is 8-aligned => load
; WHY @needs %q Underlying object: the parameter `%p`, at offset 16 =>
define i64 @needs(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 16
  %v = load i64, ptr %q, align 8 ; <load>
  ret i64 %v
}

; WHY @given %p `%p` is 4-aligned => least least buffer
define internal void @given(ptr %p) {
  ret void
}

define void @gives() {
  call void @given(ptr @buffer)
  call void @given(ptr getelementptr (i8, ptr @buffer, i64 4)) ; <least>
  ret void
}

; WHY @unchecked %p Could not tell `noundef`, `nonnull` or `dereferenceable` => header barrier use
define i32 @unchecked(ptr %p) { ; <header>
  call void @throws(ptr null) ; <barrier>
  %v = load i32, ptr %p ; <use>
  ret i32 %v
}

; WHY @checked `dereferenceable(8)`, and so `noundef` and `nonnull` => test block
; WHY @checked It is not written, since the object may be freed later => test block
; WHY @checked `noalias` on the result: it is null or a fresh object => block
define ptr @checked() {
entry:
  %m = call ptr @malloc(i64 8) ; <block>
  %failed = icmp eq ptr %m, null
  br i1 %failed, label %die, label %ok ; <test>
die:
  unreachable
ok:
  ret ptr %m
}

; WHY @stale Could not tell `dereferenceable` => freed
; WHY @stale `nonnull`: the result is not null => call test
; WHY @stale The result is not `noalias` => noted
define ptr @stale() {
  %m = call ptr @checked() ; <call>
  store ptr %m, ptr @sink ; <noted>
  call void @free(ptr %m) ; <freed>
  ret ptr %m
}

; WHY @overflowing Could not tell `noundef` => sum
; WHY @overflowing %c `noundef`: `%c` is well defined => branch
define i32 @overflowing(i32 noundef %x, i1 %c) {
entry:
  %sum = add nsw i32 %x, 1 ; <sum>
  br i1 %c, label %done, label %done ; <branch>
done:
  ret i32 %sum
}
