; Attributes that the body breaks.
@count = global i32 0
@limit = constant i32 9
@sink = global ptr null
@text = private constant [3 x i8] c"hi\00"

declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @puts(ptr)
declare void @unknown(ptr)
declare void @__cxa_throw(ptr, ptr, ptr) noreturn
declare i32 @__gxx_personality_v0(...)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @set(ptr %p) {
  store i32 0, ptr %p
  ret void
}

define void @tick() {
  store i32 1, ptr @count
  ret void
}

define void @keep(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}

define void @raise_if(i1 %bad) {
  br i1 %bad, label %raise, label %out
raise:
  call void @__cxa_throw(ptr null, ptr null, ptr null)
  unreachable
out:
  ret void
}

define void @parameters(ptr readonly %a, ptr readonly %b, ptr readonly %c, ptr readnone %d, ptr writeonly %e) {
  %slot = alloca ptr
  store ptr %a, ptr %slot
  %copy = load ptr, ptr %slot
  %field = getelementptr i8, ptr %copy, i64 4
  store i32 0, ptr %field ; readonly-contradicted fix: `%a` is `readonly`, but is written here
  call void @set(ptr %b) ; readonly-contradicted fix: In `@set`
  call void @llvm.memset.p0.i64(ptr %c, i8 0, i64 4, i1 false) ; readonly-contradicted fix: is written
  %v = load i32, ptr %d ; readonly-contradicted fix: `%d` is `readnone`, but is read
  %w = load i32, ptr %e ; readonly-contradicted fix: `writeonly`
  ret void
}

define i32 @parameters_kept(ptr readonly %holder, ptr writeonly %out, i1 %c) {
  %inner = load ptr, ptr %holder
  store i32 0, ptr %inner
  call void @unknown(ptr %holder)
  store i32 1, ptr %out
  %own = load i32, ptr %out
  %either = select i1 %c, ptr %holder, ptr %out
  store i32 0, ptr %either
  ret i32 %own
}

define i32 @reads_a_global() #0 {
  %fixed = load i32, ptr @limit
  %v = load i32, ptr @count ; memory-contradicted fix: is `memory(none)`, but `@count` is read here
  ret i32 %v
}

define i32 @repeats_the_promise() {
  %v = call i32 @reads_a_global() #0
  ret i32 %v
}

define void @writes_an_argument(ptr %p, ptr byval(i32) %own) memory(argmem: read) {
  store i32 0, ptr %own
  store i32 0, ptr %p ; memory-contradicted fix: `%p` is written
  ret void
}

define void @beyond_its_arguments(ptr %p) memory(argmem: readwrite) {
  %inner = load ptr, ptr %p
  store ptr null, ptr %p
  store i32 0, ptr %inner ; memory-contradicted fix: `%inner` is written
  ret void
}

define void @reloads_an_argument(ptr %p, ptr %to, ptr %from) memory(argmem: readwrite) {
  store ptr %p, ptr %to
  %copy = load ptr, ptr %from
  store i32 0, ptr %copy
  ret void
}

define void @through_a_callee() readonly {
  %local = alloca i32
  call void @set(ptr %local)
  call void @tick() ; memory-contradicted fix: In `@tick`, `@count` is written here.
  ret void
}

define void @prints() memory(read) {
  call i32 @puts(ptr @text) ; memory-contradicted fix: input or output
  ret void
}

define void @leaves_it_with_the_caller(ptr captures(none) %p, ptr %out) {
  store ptr %p, ptr %out ; captures-contradicted fix: is left in `%out`
  ret void
}

define void @has_it_kept(ptr nocapture %p) {
  call void @keep(ptr %p) ; captures-contradicted fix: In `@keep`
  ret void
}

define ptr @may_return_it(ptr captures(ret: address, provenance) %p, ptr captures(none) %holder) {
  %inner = load ptr, ptr %holder
  store ptr %inner, ptr @sink
  ret ptr %p
}

define ptr @returns_it_on_one_path(ptr captures(none) %p, i1 %c) {
entry:
  br i1 %c, label %own, label %out
own:
  br label %out
out:
  %r = phi ptr [ %p, %own ], [ null, %entry ]
  ret ptr %r ; captures-contradicted fix: is returned here
}

define ptr @only_tests_it(ptr captures(address_is_null) %p) {
  ret ptr %p ; captures-contradicted fix: is returned here
}

define void @rethrows() nounwind personality ptr @__gxx_personality_v0 {
  invoke void @unknown(ptr null) to label %out unwind label %pad
out:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e ; nounwind-contradicted fix: an exception leaves it here
}

define void @callee_throws() nounwind {
  call void @unknown(ptr null)
  call void @raise_if(i1 false)
  call void @raise_if(i1 true) ; nounwind-contradicted fix: In `@raise_if`, `@__cxa_throw` throws here.
  ret void
}

define void @even(i32 %n) norecurse {
  call void @odd(i32 %n) ; norecurse-contradicted fix: `@odd` leads back to it
  ret void
}

define void @odd(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %out, label %again
again:
  %less = sub i32 %n, 1
  call void @even(i32 %less)
  br label %out
out:
  ret void
}

define void @stops_short() norecurse {
  call void @back_if(i1 false)
  ret void
}

define void @back_if(i1 %c) {
  br i1 %c, label %again, label %out
again:
  call void @stops_short()
  br label %out
out:
  ret void
}

define noalias ptr @not_fresh(ptr %p) {
  ret ptr %p ; noalias-contradicted fix: is based on `%p`
}

define noalias ptr @fresh() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

define void @falls_off(i1 %c) noreturn {
  ret void ; noreturn-contradicted fix: returns here
}

; Its mistake shows only once the promise of its callee has been taken back.
define void @trusts_it() noreturn {
  call void @falls_off(i1 true)
  ret void ; noreturn-contradicted fix: returns here
}

attributes #0 = { nounwind memory(none) }

define void @as_a_number(ptr captures(none) %p) {
  %n = ptrtoint ptr %p to i64
  store i64 %n, ptr @sink ; captures-contradicted fix: is left in `@sink`
  ret void
}

@__profc_counted = private global [1 x i64] zeroinitializer
@__asan_option_detect_stack_use_after_return = external global i32

define i32 @counted() memory(none) {
  store i64 1, ptr @__profc_counted
  %on = load i32, ptr @__asan_option_detect_stack_use_after_return
  ret i32 %on
}

; The fix also takes out the word that the group overrides.
define void @overrides_a_promise() readonly #0 {
  store i32 1, ptr @count ; memory-contradicted fix: `@count` is written
  ret void
}
