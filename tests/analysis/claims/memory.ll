; Memory effects, unoptimised code, constants and dead branches.
target datalayout = "e-i64:64-n8:16:32:64-S128"

%Pointer = type ptr

@g = global i32 0
@table = constant [2 x i32] [i32 1, i32 2]
@slot = global ptr null

declare ptr @malloc(i64)
declare void @free(ptr)
declare i64 @strlen(ptr)
declare i64 @wcslen(ptr, ptr)
declare void @unknown()
declare void @stop() noreturn nounwind nofree nosync memory(none)
declare void @writes(ptr captures(none)) memory(argmem: write)
declare void @copies(ptr byval(i32)) memory(none)

; FACT @reads memory argmem: read -- only through its argument
; FACT @reads %p access read -- one load
define i32 @reads(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

; FACT @reads_deeper memory read, inaccessiblemem: none -- a loaded pointer can point anywhere
define i32 @reads_deeper(ptr %p) {
  %q = load ptr, ptr %p
  %v = load i32, ptr %q
  ret i32 %v
}

; FACT @own_stack memory none -- its allocas are invisible to callers, and a constant never changes
define i32 @own_stack() {
  %a = alloca i32
  call void @writes(ptr %a) nounwind
  %v = load i32, ptr @table
  ret i32 %v
}

; FACT @own_or_global memory write, argmem: none, inaccessiblemem: none -- one side of the select is a global
define void @own_or_global(i1 %c) {
  %a = alloca i32
  %p = select i1 %c, ptr %a, ptr @g
  store i32 1, ptr %p
  ret void
}

; FACT @through_copy %p access write -- written through the copy in the global
define void @through_copy(ptr %p) {
  store ptr %p, ptr @slot
  %q = load ptr, ptr @slot
  store i32 1, ptr %q
  ret void
}

; FACT @by_value %p access read -- the copy is made at the call, whatever the callee does
; FACT @by_value memory argmem: read -- likewise
define void @by_value(ptr %p) {
  call void @copies(ptr byval(i32) %p)
  ret void
}

; FACT @length %p captures none -- strlen is known by name
define i64 @length(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}

; FACT @own_length %p captures address, provenance -- nobuiltin makes it an ordinary function
define i64 @own_length(ptr %p) {
  %n = call i64 @strlen(ptr %p) nobuiltin
  ret i64 %n
}

; FACT @other_signature %p captures address, provenance -- the name is libc's, but the type is not
define i64 @other_signature(ptr %p) {
  %n = call i64 @wcslen(ptr %p, ptr %p)
  ret i64 %n
}

; FACT @unoptimised %p captures none -- parked in a private slot
; FACT @unoptimised %p align 4 -- the load through the copy always runs
; HEAP @unoptimised %m yes -- its size and its pointer both go through slots
define i32 @unoptimised(ptr %p) noinline optnone {
  %p.addr = alloca ptr
  %size = alloca i64
  %buffer = alloca ptr
  store ptr %p, ptr %p.addr
  store i64 4, ptr %size
  store ptr null, ptr %buffer
  %1 = load ptr, ptr %p.addr
  %2 = load i32, ptr %1, align 4
  %3 = load i64, ptr %size
  %4 = mul i64 %3, 8
  %m = call ptr @malloc(i64 %4)
  store ptr %m, ptr %buffer
  br label %next
next:
  %5 = load ptr, ptr %buffer
  store i32 %2, ptr %5
  call void @free(ptr %5)
  ret i32 %2
}

; HEAP @resized_slot %m no -- the slot has two sizes
define void @resized_slot(i1 %c, i64 %n) {
entry:
  %size = alloca i64
  store i64 4, ptr %size
  br i1 %c, label %grow, label %go
grow:
  store i64 %n, ptr %size
  br label %go
go:
  %s = load i64, ptr %size
  %m = call ptr @malloc(i64 %s)
  call void @free(ptr %m)
  ret void
}

; FACT @slot_as_integer %p captures address, provenance -- the slot is read back as an integer
define i64 @slot_as_integer(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %i = load i64, ptr %a
  ret i64 %i
}

; FACT @two_fields %p captures none -- its field is only loaded and read through
; FACT @two_fields %q captures ret: address, provenance -- its field is returned
define ptr @two_fields(ptr %p, ptr %q) {
  %pair = alloca { ptr, ptr }
  %second = getelementptr i8, ptr %pair, i64 8
  store ptr %p, ptr %pair
  store ptr %q, ptr %second
  %a = load ptr, ptr %pair
  store i8 0, ptr %a
  %b = load ptr, ptr %second
  ret ptr %b
}

; HEAP @agreed %m yes -- every caller passes 24
; FACT @agreed %p captures none -- every caller passes false, so the store is dead
define internal void @agreed(i64 %n, i1 %leak, ptr %p) {
entry:
  %m = call ptr @malloc(i64 %n)
  call void @free(ptr %m)
  br i1 %leak, label %keep, label %done
keep:
  store ptr %p, ptr @slot
  br label %done
done:
  ret void
}

; HEAP @disputed %m no -- one caller passes any size
; FACT @disputed %p captures address, provenance -- one caller passes true
define internal void @disputed(i64 %n, i1 %leak, ptr %p) {
entry:
  %m = call ptr @malloc(i64 %n)
  call void @free(ptr %m)
  br i1 %leak, label %keep, label %done
keep:
  store ptr %p, ptr @slot
  br label %done
done:
  ret void
}

define void @callers(i64 %any) {
  %size = shl i64 3, 3
  call void @agreed(i64 24, i1 false, ptr @g)
  call void @agreed(i64 %size, i1 false, ptr @g)
  call void @disputed(i64 24, i1 false, ptr @g)
  call void @disputed(i64 %any, i1 true, ptr @g)
  ret void
}

; FACT @after_stop nofree yes -- the unknown call comes after one that never returns
define void @after_stop() {
  call void @stop()
  call void @unknown()
  ret void
}

; FACT @before_stop nofree no -- here it comes first
define void @before_stop() {
  call void @unknown()
  call void @stop()
  ret void
}

; FACT @slot_counter willreturn yes -- the counter lives in a slot, and rises on every turn
define void @slot_counter(ptr %p, i32 %n) {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br label %test
test:
  %now = load i32, ptr %i
  %go = icmp ult i32 %now, %n
  br i1 %go, label %body, label %done
body:
  store i32 %now, ptr %p
  %old = load i32, ptr %i
  %new = add i32 %old, 1
  store i32 %new, ptr %i
  br label %test
done:
  ret void
}

; FACT @slot_counter_skipped willreturn no -- a turn can go by without the step
define void @slot_counter_skipped(i1 %c, i32 %n) {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br label %test
test:
  %now = load i32, ptr %i
  %go = icmp ult i32 %now, %n
  br i1 %go, label %body, label %done
body:
  br i1 %c, label %test, label %step
step:
  %old = load i32, ptr %i
  %new = add nuw i32 %old, 1
  store i32 %new, ptr %i
  br label %test
done:
  ret void
}

; FACT @slot_counter_reset willreturn no -- a second store in the loop undoes the step
define void @slot_counter_reset(i32 %n) {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br label %test
test:
  %now = load i32, ptr %i
  %go = icmp ult i32 %now, %n
  br i1 %go, label %body, label %done
body:
  store i32 0, ptr %i
  %old = load i32, ptr %i
  %new = add nuw i32 %old, 1
  store i32 %new, ptr %i
  br label %test
done:
  ret void
}

; FACT @described_copy %p access write -- a debug intrinsic that names the reloaded copy does not make it a global
define void @described_copy(ptr %p) {
  store ptr %p, ptr @slot
  %x = load ptr, ptr @slot
  call void @llvm.dbg.value(metadata ptr %x, metadata !{}, metadata !DIExpression())
  store i8 0, ptr %x
  ret void
}

; FACT @bundled %p access readwrite -- an unknown bundle adds effects to every argument
define void @bundled(ptr %p) {
  call void @writes(ptr readnone %p) [ "audit"() ]
  ret void
}

; FACT @clobbered memory argmem: readwrite -- the call itself clobbers an inalloca argument
define void @clobbered(ptr inalloca(i32) %p) {
  ret void
}

; FACT @by_reference %p align 1 -- on byref, align is ABI
define i64 @by_reference(ptr byref(i64) %p) {
  %v = load i64, ptr %p, align 8
  ret i64 %v
}

declare void @_ZdlPv(ptr) nobuiltin

; FACT @deletes %p captures address, provenance -- a program's own operator delete may keep the pointer in a pool
define void @deletes(ptr %p) {
  call void @_ZdlPv(ptr %p) builtin
  ret void
}

; FACT @through_alias memory write, argmem: none, inaccessiblemem: none -- the name stands for `ptr`, so the store is seen
define void @through_alias() {
  call void @writes(%Pointer @g)
  ret void
}
