; Pointers in fields, in other objects and behind function pointers. Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-i64:64-n8:16:32:64-S128"

%Pair = type { ptr, ptr }

@sink = global ptr null
@readers = constant [2 x ptr] [ptr @read, ptr @read_too]
@mixed = constant [2 x ptr] [ptr @read, ptr @keep]
@quiet_class = constant [3 x ptr] [ptr null, ptr null, ptr @method]
@replaceable_class = linkonce_odr constant [1 x ptr] [ptr @method]

declare ptr @malloc(i64) nounwind willreturn
declare void @free(ptr) nounwind willreturn
declare void @looks(ptr captures(none)) nofree nounwind willreturn
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @read(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

define void @read_too(ptr %p) {
  %v = load i16, ptr %p
  ret void
}

define void @keep(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}

define void @keep_second(ptr %pair) {
  %at = getelementptr inbounds %Pair, ptr %pair, i64 0, i32 1
  %x = load ptr, ptr %at
  call void @keep(ptr %x)
  ret void
}

; FACT @by_field %first captures none -- nothing loads its field
; FACT @by_field %second captures address, provenance -- two calls down, it is published
define void @by_field(ptr %first, ptr %second) {
  %s = alloca %Pair
  %at = getelementptr inbounds i8, ptr %s, i64 8
  store ptr %first, ptr %s
  store ptr %second, ptr %at
  call void @keep_second(ptr %s)
  ret void
}

; FACT @straddles %p captures address, provenance -- half of it lies in the field that is published
define void @straddles(ptr %p) {
  %s = alloca %Pair
  %at = getelementptr inbounds i8, ptr %s, i64 4
  store ptr %p, ptr %at, align 4
  call void @keep_second(ptr %s)
  ret void
}

; FACT @behind_nocapture %p captures address, provenance -- `captures(none)` says nothing of what the struct holds
define void @behind_nocapture(ptr %p) {
  %s = alloca %Pair
  store ptr %p, ptr %s
  call void @looks(ptr %s)
  ret void
}

; FACT @by_memcpy %first captures none -- the copy keeps the fields apart
; FACT @by_memcpy %second captures address, provenance -- its copy is published
define void @by_memcpy(ptr %first, ptr %second) {
  %s = alloca %Pair
  %t = alloca %Pair
  %at = getelementptr inbounds i8, ptr %s, i64 8
  store ptr %first, ptr %s
  store ptr %second, ptr %at
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr %s, i64 16, i1 false)
  call void @keep_second(ptr %t)
  ret void
}

define void @move_word(ptr %to, ptr %from) {
  %bits = load i64, ptr %from
  store i64 %bits, ptr %to
  ret void
}

; FACT @as_integer %first captures none -- its bits go to a field that nothing loads
; FACT @as_integer %second captures address, provenance -- its bits go to the field that is published
define void @as_integer(ptr %first, ptr %second) {
  %a = alloca ptr
  %b = alloca ptr
  %t = alloca %Pair
  %at = getelementptr inbounds i8, ptr %t, i64 8
  store ptr %first, ptr %a
  store ptr %second, ptr %b
  call void @move_word(ptr %t, ptr %a)
  call void @move_word(ptr %at, ptr %b)
  call void @keep_second(ptr %t)
  ret void
}

define void @store_then_publish(ptr %one, ptr %other, ptr %p) {
  store ptr %p, ptr %one
  %x = load ptr, ptr %other
  store ptr %x, ptr @sink
  ret void
}

; FACT @two_parameters %apart captures none -- the callee stores to one slot and publishes another
; FACT @two_parameters %same captures address, provenance -- both of the callee's parameters are one slot
define void @two_parameters(ptr %apart, ptr %same) {
  %a = alloca ptr
  %b = alloca ptr
  %c = alloca ptr
  store ptr null, ptr %b
  call void @store_then_publish(ptr %a, ptr %b, ptr %apart)
  call void @store_then_publish(ptr %c, ptr %c, ptr %same)
  ret void
}

; FACT @from_tables %p captures none -- both entries only read
; FACT @from_tables %q captures address, provenance -- one entry keeps it
define void @from_tables(ptr %p, ptr %q, i64 %i) {
  %a = getelementptr inbounds ptr, ptr @readers, i64 %i
  %f = load ptr, ptr %a
  call void %f(ptr %p)
  %b = getelementptr inbounds ptr, ptr @mixed, i64 %i
  %g = load ptr, ptr %b
  call void %g(ptr %q)
  ret void
}

; FACT @other_type %p captures address, provenance -- the target has another type than the call
define void @other_type(ptr %p) {
  %f = load ptr, ptr @readers
  call void %f(ptr %p, ptr %p)
  ret void
}

define void @method(ptr %this) {
  %field = getelementptr inbounds i8, ptr %this, i64 8
  call void @read(ptr %field)
  ret void
}

; FACT @virtual %object captures address, provenance -- its class is not in view
define void @virtual(ptr %object) {
  %class = load ptr, ptr %object
  %method = load ptr, ptr %class
  call void %method(ptr %object)
  ret void
}

; HEAP @classes %known yes -- its vtable leads to a method that only reads
; HEAP @classes %odr no -- an edit does not rely on a table that the linker may replace
; LOCAL @classes %odr yes -- a report does
; LOCAL @classes %unknown no -- its vtable is the caller's choice
define void @classes(ptr %class) {
  %known = call ptr @malloc(i64 16)
  store ptr getelementptr inbounds (i8, ptr @quiet_class, i64 16), ptr %known
  call void @virtual(ptr %known)
  %odr = call ptr @malloc(i64 16)
  store ptr @replaceable_class, ptr %odr
  call void @virtual(ptr %odr)
  %unknown = call ptr @malloc(i64 16)
  store ptr %class, ptr %unknown
  call void @virtual(ptr %unknown)
  ret void
}

define void @run_closure(ptr %closure) {
  %code = load ptr, ptr %closure
  %at = getelementptr inbounds i8, ptr %closure, i64 8
  %data = load ptr, ptr %at
  call void %code(ptr %data)
  ret void
}

; FACT @closures %p captures none -- its closure only reads
; FACT @closures %q captures address, provenance -- its closure keeps it
define void @closures(ptr %p, ptr %q) {
  %a = alloca %Pair
  %a.data = getelementptr inbounds i8, ptr %a, i64 8
  store ptr @read, ptr %a
  store ptr %p, ptr %a.data
  call void @run_closure(ptr %a)
  %b = alloca %Pair
  %b.data = getelementptr inbounds i8, ptr %b, i64 8
  store ptr @keep, ptr %b
  store ptr %q, ptr %b.data
  call void @run_closure(ptr %b)
  ret void
}

define void @keep_sixth_level(ptr %p0) {
  %p1 = load ptr, ptr %p0
  %p2 = load ptr, ptr %p1
  %p3 = load ptr, ptr %p2
  %p4 = load ptr, ptr %p3
  %p5 = load ptr, ptr %p4
  %p6 = load ptr, ptr %p5
  store ptr %p6, ptr @sink
  ret void
}

; FACT @past_the_depth %p captures address, provenance -- the levels that are merged still publish it
define void @past_the_depth(ptr %p) {
  %s0 = alloca ptr
  %s1 = alloca ptr
  %s2 = alloca ptr
  %s3 = alloca ptr
  %s4 = alloca ptr
  %s5 = alloca ptr
  store ptr %s1, ptr %s0
  store ptr %s2, ptr %s1
  store ptr %s3, ptr %s2
  store ptr %s4, ptr %s3
  store ptr %s5, ptr %s4
  store ptr %p, ptr %s5
  call void @keep_sixth_level(ptr %s0)
  ret void
}

define internal i64 @digs(ptr %p, ptr %new) {
  %a = load ptr, ptr %p
  %b = load ptr, ptr %a
  %c = load ptr, ptr %b
  %d = load ptr, ptr %c
  %e = load ptr, ptr %d
  %f = load ptr, ptr %e
  %link = getelementptr inbounds i8, ptr %f, i64 16
  store ptr %new, ptr %link
  %key = getelementptr inbounds i8, ptr %f, i64 8
  %n = load i64, ptr %key
  ret i64 %n
}

; LOCAL @deep_fields %linked yes -- objects past the limit are one, but their fields are not
; LOCAL @deep_fields %read no -- its field is returned as a number
define i64 @deep_fields() {
  %ring = alloca [3 x ptr]
  store ptr %ring, ptr %ring
  %read = call ptr @malloc(i64 8)
  %key = getelementptr inbounds i8, ptr %ring, i64 8
  store ptr %read, ptr %key
  %linked = call ptr @malloc(i64 8)
  %n = call i64 @digs(ptr %ring, ptr %linked)
  ret i64 %n
}
