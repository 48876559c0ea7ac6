; Where one object, integer or name of the model stands for another. Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-i64:64-n8:16:32:64-S128"

@sink = global ptr null
@hooks = constant [2 x ptr] [ptr @realloc, ptr @free]

declare ptr @malloc(i64) nounwind willreturn
declare ptr @realloc(ptr captures(none), i64) nounwind willreturn
declare void @free(ptr captures(none)) nounwind willreturn
declare void @qsort(ptr, i64, i64, ptr)
declare noalias ptr @box_new(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) "alloc-family"="box"
declare void @box_free(ptr allocptr captures(none)) nounwind willreturn allockind("free") "alloc-family"="box"

define { ptr, i64 } @pair(ptr %p, i64 %n) {
  %a = insertvalue { ptr, i64 } poison, ptr %p, 0
  %b = insertvalue { ptr, i64 } %a, i64 %n, 1
  ret { ptr, i64 } %b
}

; FACT @pointer_member memory none -- the pointer in the pair is the alloca
define void @pointer_member(i64 %n) {
  %s = alloca i8
  %w = call { ptr, i64 } @pair(ptr %s, i64 %n)
  %p = extractvalue { ptr, i64 } %w, 0
  store i8 0, ptr %p
  ret void
}

; FACT @integer_member memory write, inaccessiblemem: none -- the number beside it may be any address
define void @integer_member(i64 %n) {
  %s = alloca i8
  %w = call { ptr, i64 } @pair(ptr %s, i64 %n)
  %i = extractvalue { ptr, i64 } %w, 1
  %p = inttoptr i64 %i to ptr
  store i8 0, ptr %p
  ret void
}

; FACT @stored_member memory write, inaccessiblemem: none -- so it may once it has been through memory
define void @stored_member(i64 %n) {
  %s = alloca i8
  %t = alloca i64
  %w = call { ptr, i64 } @pair(ptr %s, i64 %n)
  %i = extractvalue { ptr, i64 } %w, 1
  store i64 %i, ptr %t
  %p = load ptr, ptr %t
  store i8 0, ptr %p
  ret void
}

; FACT @offset memory none -- an offset stays with its object
define void @offset(i64 %distance) {
  %s = alloca i8
  %q = getelementptr i8, ptr %s, i64 %distance
  store i8 0, ptr %q
  ret void
}

; FACT @offset_as_integer memory write, inaccessiblemem: none -- `inttoptr` is also based on what the distance came from
define void @offset_as_integer(i64 %distance) {
  %s = alloca i8
  %q = getelementptr i8, ptr %s, i64 %distance
  %i = ptrtoint ptr %q to i64
  %p = inttoptr i64 %i to ptr
  store i8 0, ptr %p
  ret void
}

; HEAP @renamed_field %kept yes -- null goes to another field, so its free must run
; HEAP @renamed_field %lost no -- null goes to its field under another name, so it is never freed
; LOCAL @renamed_field %lost no -- and `@sink` still has it
define void @renamed_field() {
  %s = alloca [2 x ptr]
  %t = alloca [2 x ptr]
  %s1 = getelementptr inbounds i8, ptr %s, i64 8
  %t1 = getelementptr inbounds i8, ptr %t, i64 8
  %in_s = freeze ptr %s1
  %in_t = freeze ptr %t1
  %kept = call ptr @malloc(i64 8)
  store ptr %kept, ptr @sink
  store ptr %kept, ptr %in_s
  store ptr null, ptr %s
  %x = load ptr, ptr %in_s
  call void @free(ptr %x)
  %lost = call ptr @malloc(i64 8)
  store ptr %lost, ptr @sink
  store ptr %lost, ptr %in_t
  store ptr null, ptr %t1
  %y = load ptr, ptr %in_t
  call void @free(ptr %y)
  ret void
}

; HEAP @distances %within yes -- the distance lies within one turn's object
; HEAP @distances %across no -- the distance from the previous turn's object would become 0
define i64 @distances() {
entry:
  %s = alloca ptr
  %nothing = load ptr, ptr %s
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %previous = phi ptr [ %nothing, %entry ], [ %across, %loop ]
  %within = call ptr @malloc(i64 8)
  %end = getelementptr inbounds i8, ptr %within, i64 8
  %a = ptrtoint ptr %end to i64
  %b = ptrtoint ptr %within to i64
  %size = sub i64 %a, %b
  %c = ptrtoint ptr %previous to i64
  %across = call ptr @malloc(i64 8)
  %d = ptrtoint ptr %across to i64
  %gap = sub i64 %c, %d
  br i1 %first, label %loop, label %done
done:
  %sum = add i64 %size, %gap
  ret i64 %sum
}

; HEAP @contents %in_malloc yes -- `free` does not look into its block
; HEAP @contents %in_box no -- a program's own deallocator may free what its block points to
define void @contents() {
  %block = call ptr @malloc(i64 4096)
  %in_malloc = call ptr @malloc(i64 8)
  store ptr %in_malloc, ptr %block
  call void @free(ptr %block)
  %box = call ptr @box_new(i64 4096)
  %in_box = call ptr @malloc(i64 8)
  store ptr %in_box, ptr %box
  call void @box_free(ptr %box)
  ret void
}

; FACT @boxed nofree no -- the deallocator may free `%p` too
; FACT @boxed %p nofree no -- likewise
define void @boxed(ptr %p) {
  %box = call ptr @box_new(i64 8)
  store ptr %p, ptr %box
  call void @box_free(ptr %box)
  ret void
}

define ptr @node() {
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr @sink
  ret ptr %m
}

define ptr @list(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %next = phi ptr [ null, %entry ], [ %m, %loop ]
  %m = call ptr @malloc(i64 8)
  store ptr %next, ptr %m
  %j = add i64 %i, 1
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret ptr %m
}

define ptr @wraps_list(i64 %n) {
  %head = call ptr @list(i64 %n)
  ret ptr %head
}

; LOCAL @beheads %one yes -- it is one object, which is freed
; LOCAL @beheads %head no -- the rest of the list is returned
define ptr @beheads() {
  %one = call ptr @node()
  call void @free(ptr %one)
  %head = call ptr @wraps_list(i64 2)
  %rest = load ptr, ptr %head
  call void @free(ptr %head)
  ret ptr %rest
}

define ptr @grows_twice(ptr %p) {
  %b = call ptr @realloc(ptr %p, i64 16)
  %c = call ptr @realloc(ptr %b, i64 24)
  ret ptr %c
}

; LOCAL @grown_in_a_callee %here yes -- what it becomes stays here
; LOCAL @grown_in_a_callee %there no -- what it becomes after two resizes is returned
define ptr @grown_in_a_callee() {
  %here = call ptr @malloc(i64 8)
  %a = call ptr @grows_twice(ptr %here)
  %there = call ptr @malloc(i64 8)
  %b = call ptr @grows_twice(ptr %there)
  ret ptr %b
}

; LOCAL @through_hooks %freed yes -- `free` keeps nothing, however it is called
; LOCAL @through_hooks %grown no -- what `realloc` makes of it is returned
define ptr @through_hooks() {
  %resize = load ptr, ptr @hooks
  %release = load ptr, ptr getelementptr (i8, ptr @hooks, i64 8)
  %freed = call ptr @malloc(i64 8)
  call void %release(ptr %freed)
  %grown = call ptr @malloc(i64 8)
  %r = call ptr %resize(ptr %grown, i64 16)
  ret ptr %r
}

define i32 @compares(ptr %a, ptr %b) {
  ret i32 0
}

; HEAP @beside_a_callback %sorted yes -- the comparison keeps nothing
; HEAP @beside_a_callback %m no -- for all that irls can tell, it is what `qsort` calls
define void @beside_a_callback(ptr %all, i64 %i) {
  %s = alloca [2 x ptr]
  %sorted = call ptr @malloc(i64 8)
  call void @qsort(ptr %sorted, i64 2, i64 4, ptr @compares)
  %m = call ptr @malloc(i64 8)
  store ptr @compares, ptr %s
  %second = getelementptr i8, ptr %s, i64 8
  store ptr %m, ptr %second
  %at = getelementptr ptr, ptr %s, i64 %i
  %callback = load ptr, ptr %at
  call void @qsort(ptr %all, i64 1, i64 4, ptr %callback)
  ret void
}
