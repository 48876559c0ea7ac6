; Ways to an object, or to its address, that no operand shows: a wrap, a mask, an allocator's record, a second return.
; Model-labelled from the LangRef of LLVM 22.
target datalayout = "e-i64:64-n8:16:32:64-S128"

@sink = global ptr null
@state = global [400 x i8] zeroinitializer

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @qsort(ptr, i64, i64, ptr)
declare ptr @bsearch(ptr, ptr, i64, i64, ptr)
declare i32 @_setjmp(ptr) returns_twice
declare void @unseen() nounwind
declare ptr @pool(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool" nounwind
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)

; HEAP @orders %inside yes -- both sides lie in the object
; HEAP @orders %near yes -- so they do at a constant offset within its size
; HEAP @orders %equal yes -- equality depends on the offset alone
; HEAP @orders %wraps no -- a search over the offset finds the address, which two calls would come to share
; HEAP @orders %freed yes -- an address may be used again after its free
define void @orders(i64 %k, ptr %out) {
  %inside = call ptr @malloc(i64 8)
  %a = getelementptr inbounds i8, ptr %inside, i64 %k
  %a.less = icmp ult ptr %a, %inside
  %near = call ptr @malloc(i64 8)
  %b = getelementptr i8, ptr %near, i64 8
  %b.less = icmp ult ptr %b, %near
  %equal = call ptr @malloc(i64 8)
  %c = getelementptr i8, ptr %equal, i64 %k
  %c.same = icmp eq ptr %c, %equal
  %wraps = call ptr @malloc(i64 8)
  %d = getelementptr i8, ptr %wraps, i64 %k
  %d.less = icmp ult ptr %d, %wraps
  store i1 %d.less, ptr %out
  %freed = call ptr @malloc(i64 8)
  %e = getelementptr i8, ptr %freed, i64 %k
  %e.less = icmp ult ptr %e, %freed
  call void @free(ptr %freed)
  ret void
}

define i1 @overflows(ptr %p, i64 %k) {
  %q = getelementptr i8, ptr %p, i64 %k
  %less = icmp ult ptr %q, %p
  ret i1 %less
}

define i1 @goes_back(ptr %p, i64 %k) {
  %q = getelementptr inbounds i8, ptr %p, i64 %k
  %less = icmp ult ptr %q, %p
  ret i1 %less
}

; HEAP @in_a_callee %inside yes -- the callee stays in the object
; HEAP @in_a_callee %wraps no -- the callee's sum may wrap
define i1 @in_a_callee(i64 %k) {
  %inside = call ptr @malloc(i64 8)
  %a = call i1 @goes_back(ptr %inside, i64 %k)
  %wraps = call ptr @malloc(i64 8)
  %b = call i1 @overflows(ptr %wraps, i64 %k)
  ret i1 %b
}

; HEAP @wide %m no -- a difference in more bits than a pointer has shows the wrap
define i128 @wide(i64 %k) {
  %m = call ptr @malloc(i64 8)
  %q = getelementptr i8, ptr %m, i64 %k
  %a = ptrtoint ptr %m to i128
  %b = ptrtoint ptr %q to i128
  %d = sub i128 %a, %b
  ret i128 %d
}

; HEAP @masks %low yes -- an aligned slot has none of the cleared bits
; HEAP @masks %high no -- the difference is the address
define i64 @masks() {
  %low = call ptr @malloc(i64 8)
  %rounded = call ptr @llvm.ptrmask.p0.i64(ptr %low, i64 -16)
  %same = icmp eq ptr %rounded, %low
  %high = call ptr @malloc(i64 8)
  %bit = call ptr @llvm.ptrmask.p0.i64(ptr %high, i64 1)
  %a = ptrtoint ptr %high to i64
  %b = ptrtoint ptr %bit to i64
  %d = sub i64 %a, %b
  ret i64 %d
}

; FACT @sorts %array captures address, provenance -- the comparator is unknown here
; FACT @sorts %compare captures address, provenance -- `qsort` runs the bytes there, so a store to them is not dead
define void @sorts(ptr %array, ptr %compare) {
  call void @qsort(ptr %array, i64 2, i64 4, ptr %compare)
  ret void
}

; FACT @searches %compare captures address, provenance -- and so does `bsearch`
define void @searches(ptr %key, ptr %array, ptr %compare) {
  %found = call ptr @bsearch(ptr %key, ptr %array, i64 2, i64 4, ptr %compare)
  ret void
}

; LOCAL @recorded %safe yes -- nothing else can reach the block that holds it
; LOCAL @recorded %m no -- the pool may have kept its block, and other code may clear that
define void @recorded() {
  %own = call noalias ptr @pool(i64 4096)
  %kept = call ptr @pool(i64 4096)
  %safe = call ptr @malloc(i64 8)
  %m = call ptr @malloc(i64 8)
  store ptr %safe, ptr @sink
  store ptr %m, ptr @sink
  store ptr %safe, ptr %own
  store ptr %m, ptr %kept
  call void @unseen()
  %x = load ptr, ptr %own
  call void @free(ptr %x)
  %y = load ptr, ptr %kept
  call void @free(ptr %y)
  ret void
}

define ptr @one_node() nounwind {
  %node = call ptr @malloc(i64 8)
  store ptr null, ptr %node
  ret ptr %node
}

define ptr @nodes() nounwind {
  %head = call ptr @malloc(i64 8)
  store ptr null, ptr %head
  %again = call i32 @_setjmp(ptr @state)
  %node = call ptr @malloc(i64 8)
  %old = load ptr, ptr %head
  store ptr %old, ptr %node
  store ptr %node, ptr %head
  call void @unseen()
  ret ptr %node
}

; LOCAL @frees_the_head %one yes -- the call makes one object
; LOCAL @frees_the_head %list no -- each return of `setjmp` adds a node
define void @frees_the_head() {
  %one = call ptr @one_node()
  store ptr %one, ptr @sink
  call void @free(ptr %one)
  %list = call ptr @nodes()
  %next = load ptr, ptr %list
  store ptr %next, ptr @sink
  call void @free(ptr %list)
  ret void
}

; FACT @torn %whole captures address_is_null -- it comes back as it was stored
; FACT @torn %read captures address, provenance -- the test is of some of its bytes
; FACT @torn %cut captures address, provenance -- and so it is once the others are zeroed
define i1 @torn(ptr %whole, ptr %read, ptr %cut) {
  %a = alloca [8 x ptr]
  store ptr %whole, ptr %a
  %x = load ptr, ptr %a
  %x.null = icmp eq ptr %x, null
  %at8 = getelementptr inbounds i8, ptr %a, i64 8
  store ptr %read, ptr %at8
  %at9 = getelementptr inbounds i8, ptr %a, i64 9
  %y = load ptr, ptr %at9, align 1
  %y.null = icmp eq ptr %y, null
  %at24 = getelementptr inbounds i8, ptr %a, i64 24
  store ptr %cut, ptr %at24
  %at25 = getelementptr inbounds i8, ptr %a, i64 25
  store i64 0, ptr %at25, align 1
  %z = load ptr, ptr %at24
  %z.null = icmp eq ptr %z, null
  %some = xor i1 %x.null, %y.null
  %all = xor i1 %some, %z.null
  ret i1 %all
}

; HEAP @rotated %m no -- a load across two copies gives another number, and the difference tells the address
; LOCAL @rotated %packed no -- its bits are stored where the model does not follow them
define i64 @rotated() {
  %a = alloca [2 x ptr]
  %m = call ptr @malloc(i64 16)
  store ptr %m, ptr %a
  %second = getelementptr inbounds i8, ptr %a, i64 8
  store ptr %m, ptr %second
  %between = getelementptr inbounds i8, ptr %a, i64 1
  %x = load ptr, ptr %between, align 1
  %i = ptrtoint ptr %x to i64
  %j = ptrtoint ptr %m to i64
  %d = sub i64 %j, %i
  %packed = call ptr @malloc(i64 16)
  %number = ptrtoint ptr %packed to i64
  store i64 %number, ptr @state, align 1
  ret i64 %d
}

; FACT @packed %p captures address, provenance -- a pointer that is loaded unaligned is no mere size
define void @packed(ptr %p) {
  %a = alloca [2 x ptr]
  %at = getelementptr inbounds i8, ptr %a, i64 0
  call void @put(ptr %at, ptr %p)
  %x = load ptr, ptr %a, align 1
  %field = getelementptr inbounds i8, ptr %x, i64 4
  store i8 0, ptr %field
  ret void
}

define void @put(ptr %to, ptr %p) {
  store ptr %p, ptr %to
  ret void
}
