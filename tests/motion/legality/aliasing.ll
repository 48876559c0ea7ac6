; Addresses: objects, byte ranges, escapes, and what a callee touches.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

@a = global i32 0
@b = global i32 0
@same = alias i32, ptr @a
@table = constant i32 7
@holder = global ptr null

declare void @unknown()
declare void @use(ptr)
declare void @peek(ptr captures(none))
declare void @lend(ptr captures(address, read_provenance))
declare ptr @identity(ptr captures(ret: address, provenance)) nounwind willreturn memory(none)
declare void @write(ptr captures(none)) nosync nounwind willreturn memory(argmem: write)
declare i32 @read_all() nosync nounwind willreturn memory(read)
declare void @tick() nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare i32 @pure(i32) nounwind willreturn memory(none)
declare noalias ptr @malloc(i64)
declare void @free(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

; B before A: yes
; C before A: memory
; D before A: memory
; E before A: yes
define void @globals(ptr %p) {
  store i32 1, ptr @a ; <A>
  %b = load i32, ptr @b ; <B>
  %s = load i32, ptr @same ; <C>
  %v = load i32, ptr %p ; <D>
  %t = load i32, ptr @table ; <E>
  ret void
}

; B before A: yes
; C before A: memory
; D before A: yes
; E before A: memory
define void @ranges(ptr %p) {
  %p8 = getelementptr i8, ptr %p, i64 8
  %p7 = getelementptr i8, ptr %p, i64 7
  %m4 = getelementptr i32, ptr %p, i64 -1
  store i64 0, ptr %p ; <A>
  %x = load i32, ptr %p8 ; <B>
  %y = load i8, ptr %p7 ; <C>
  %z = load i32, ptr %m4 ; <D>
  %w = load i64, ptr %m4 ; <E>
  ret void
}

; B before A: yes
; C before A: memory
; D before A: memory
define void @neighbours(ptr %p, i32 %i, i64 %j) {
  %next = add nsw i32 %i, 1
  %wraps = add i32 %i, 1
  %here = getelementptr i32, ptr %p, i32 %i
  %there = getelementptr i32, ptr %p, i32 %next
  %any = getelementptr i32, ptr %p, i64 %j
  %half = getelementptr i16, ptr %p, i32 %wraps
  store i32 0, ptr %here ; <A>
  %x = load i32, ptr %there ; <B>
  %y = load i32, ptr %any ; <C>
  %z = load i16, ptr %half ; <D>
  ret void
}

; B before A: yes
; C before A: memory
define void @fields(ptr %p, i64 %i, i64 %j) {
  %x = getelementptr { i32, i32 }, ptr %p, i64 %i, i32 0
  %y = getelementptr { i32, i32 }, ptr %p, i64 %j, i32 1
  %z = getelementptr { i32, i32 }, ptr %p, i64 %j, i32 0
  store i32 0, ptr %x ; <A>
  %v = load i32, ptr %y ; <B>
  %w = load i32, ptr %z ; <C>
  ret void
}

; The offset wraps to 0.
; B before A: memory
define void @wrapping(ptr %p) {
  %q = getelementptr i32, ptr %p, i64 4611686018427387904
  store i32 0, ptr %p ; <A>
  %v = load i32, ptr %q ; <B>
  ret void
}

; B before A: memory
define void @scalable(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 16
  store <vscale x 4 x i32> zeroinitializer, ptr %p ; <A>
  %v = load i32, ptr %q ; <B>
  ret void
}

; B before A: yes
; C before A: memory
; D before A: yes
define void @restrict(ptr noalias %p, ptr %q, i1 %c) {
  %either = select i1 %c, ptr %p, ptr %q
  %loaded = load ptr, ptr @holder
  store i32 0, ptr %p ; <A>
  %x = load i32, ptr %q ; <B>
  %y = load i32, ptr %either ; <C>
  %z = load i32, ptr %loaded ; <D>
  ret void
}

; B before A: memory
define void @restrict_copied(ptr noalias %p) {
  store ptr %p, ptr @holder
  %loaded = load ptr, ptr @holder
  store i32 0, ptr %p ; <A>
  %z = load i32, ptr %loaded ; <B>
  ret void
}

; B before A: lifetime
; C before A: memory
define void @frozen(ptr noalias readonly dereferenceable(1) %p, ptr readonly dereferenceable(1) %q) {
  call void @use(ptr %p)
  call void @unknown() ; <A>
  %x = load i8, ptr %p ; <B>
  %y = load i8, ptr %q ; <C>
  ret void
}

; None of these captures the slot, yet each pointer is the slot.
; B before A: memory
; D before C: memory
define void @copies() {
  %one = alloca i32
  %two = alloca i32
  %box = alloca ptr
  store ptr %one, ptr %box
  %boxed = load ptr, ptr %box
  %returned = call ptr @identity(ptr %two)
  store i32 0, ptr %one ; <A>
  %x = load i32, ptr %boxed ; <B>
  store i32 0, ptr %two ; <C>
  %y = load i32, ptr %returned ; <D>
  ret void
}

; B before A: yes
; B before D: yes
; B before E: memory
; G before F: memory
define void @not_yet_escaped() {
  %slot = alloca i32
  call void @peek(ptr %slot)
  call void @unknown() ; <A>
  %x = load i32, ptr %slot ; <B>
  call void @unknown() nosync
  call void @use(ptr %slot) ; <D>
  %idle = add i32 0, 0 ; <E>
  call void @unknown() ; <F>
  %y = load i32, ptr %slot ; <G>
  ret void
}

; B before A: memory
define void @escaped_on_the_last_turn(i1 %c) {
entry:
  %slot = alloca i32
  br label %loop
loop:
  call void @unknown() ; <A>
  %x = load i32, ptr %slot ; <B>
  store ptr %slot, ptr @holder
  br i1 %c, label %loop, label %done
done:
  ret void
}

; B before A: yes
; D before C: yes
define void @escaped_on_the_other_path(i1 %c) {
  %slot = alloca i32
  br i1 %c, label %left, label %right
left:
  call void @use(ptr %slot)
  ret void
right:
  call void @unknown() ; <A>
  %x = load i32, ptr %slot ; <B>
  br label %more
more:
  call void @unknown() ; <C>
  %y = load i32, ptr %slot ; <D>
  ret void
}

; B before A: yes
; C before A: memory
define void @lent_for_reading() {
  %slot = alloca i32
  %other = alloca i32
  call void @lend(ptr %slot)
  call void @lend(ptr %other)
  call void @unknown() ; <A>
  %x = load i32, ptr %slot ; <B>
  store i32 1, ptr %other ; <C>
  ret void
}

; B before A: yes
; C before A: memory
; E before D: yes
; F before D: hidden
; G before B: yes
define void @callees() {
  call void @write(ptr @a) ; <A>
  %b = load i32, ptr @b ; <B>
  %a = load i32, ptr @a ; <C>
  call void @tick() ; <D>
  %c = load i32, ptr @b ; <E>
  call void @tick() ; <F>
  %p = call i32 @pure(i32 1) ; <G>
  ret void
}

; B before A: yes
; C before A: memory
define void @reader() {
  %all = call i32 @read_all() ; <A>
  %b = load i32, ptr @b ; <B>
  store i32 0, ptr @a ; <C>
  ret void
}

; B before A: memory
; D before C: yes
define void @bundles() {
  %x = call i32 @pure(i32 1) [ "mystery"() ] ; <A>
  %a = load i32, ptr @a ; <B>
  %y = call i32 @pure(i32 1) [ "deopt"() ] ; <C>
  %b = load i32, ptr @a ; <D>
  ret void
}

; B before A: yes
; C before A: memory
; D before A: yes
; F before E: memory
define void @transfers(ptr %p, ptr noalias %from, i64 %n) {
  %p4 = getelementptr i8, ptr %p, i64 4
  %p8 = getelementptr i8, ptr %p, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %from, i64 8, i1 false) ; <A>
  %x = load i32, ptr %p8 ; <B>
  %y = load i32, ptr %p4 ; <C>
  %z = load i32, ptr %from ; <D>
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false) ; <E>
  %w = load i32, ptr %p8 ; <F>
  ret void
}

; B before A: yes
; B before C: memory
define void @heap(ptr %p) {
  %m = call ptr @malloc(i64 4)
  store i32 0, ptr %p ; <A>
  %x = load i32, ptr %m ; <B>
  call void @free(ptr %m)
  ret void ; <C>
}

; In one turn the two are apart. The store of the turn before writes what the load reads.
; B before A: yes
; B before C: operand
; L before C: memory
define void @turns(ptr %p, i1 %c) {
entry:
  br label %loop ; <C>
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  %next = getelementptr i32, ptr %at, i64 1
  store i32 0, ptr %next ; <A>
  %x = load i32, ptr %at ; <B>
  %first = load i32, ptr %p ; <L>
  br i1 %c, label %loop, label %done
done:
  ret void
}
