; Paths that the graph has and no run takes, each beside one that a run does take.
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare void @die()
declare void @diet()
declare void @error(i32, i32, ptr, ...)

define void @odd_and_even(ptr %p, i32 %a, i32 %b) {
entry:
  %x = and i32 %a, 1
  %frees = icmp ne i32 %x, 0
  br i1 %frees, label %drop, label %then
drop:
  call void @free(ptr %p)
  br label %then
then:
  %y = srem i32 %a, 2
  %uses = icmp eq i32 %y, 0
  br i1 %uses, label %use, label %out
use:
  store i8 1, ptr %p
  br label %out
out:
  ret void
}

define void @odd_and_a_multiple_of_three(ptr %p, i32 %a, i32 %b) {
entry:
  %x = and i32 %a, 1
  %frees = icmp ne i32 %x, 0
  br i1 %frees, label %drop, label %then
drop:
  call void @free(ptr %p)
  br label %then
then:
  %y = srem i32 %a, 3
  %uses = icmp eq i32 %y, 0
  br i1 %uses, label %use, label %out
use:
  store i8 1, ptr %p ; use-after-free
  br label %out
out:
  ret void
}

define void @unequal_and_equal(ptr %p, i32 %a, i32 %b) {
entry:
  %x = xor i32 %a, %b
  %frees = icmp ne i32 %x, 0
  br i1 %frees, label %drop, label %then
drop:
  call void @free(ptr %p)
  br label %then
then:
  %y = sub i32 %a, %b
  %uses = icmp eq i32 %y, 0
  br i1 %uses, label %use, label %out
use:
  store i8 1, ptr %p
  br label %out
out:
  ret void
}

define void @unequal_and_opposite(ptr %p, i32 %a, i32 %b) {
entry:
  %x = xor i32 %a, %b
  %frees = icmp ne i32 %x, 0
  br i1 %frees, label %drop, label %then
drop:
  call void @free(ptr %p)
  br label %then
then:
  %y = add i32 %a, %b
  %uses = icmp eq i32 %y, 0
  br i1 %uses, label %use, label %out
use:
  store i8 1, ptr %p ; use-after-free
  br label %out
out:
  ret void
}

define void @dies(ptr %p, i1 %bad) {
entry:
  br i1 %bad, label %drop, label %use
drop:
  call void @free(ptr %p)
  call void @die()
  br label %use
use:
  store i8 1, ptr %p
  ret void
}

define void @lives(ptr %p, i1 %bad) {
entry:
  br i1 %bad, label %drop, label %use
drop:
  call void @free(ptr %p)
  call void @diet()
  br label %use
use:
  store i8 1, ptr %p ; use-after-free
  ret void
}

define void @gnu_exits(ptr %p, i1 %bad) {
entry:
  br i1 %bad, label %drop, label %use
drop:
  call void @free(ptr %p)
  call void (i32, i32, ptr, ...) @error(i32 1, i32 0, ptr null)
  br label %use
use:
  store i8 1, ptr %p
  ret void
}

define void @gnu_goes_on(ptr %p, i1 %bad) {
entry:
  br i1 %bad, label %drop, label %use
drop:
  call void @free(ptr %p)
  call void (i32, i32, ptr, ...) @error(i32 0, i32 0, ptr null)
  br label %use
use:
  store i8 1, ptr %p ; use-after-free
  ret void
}

define i32 @retained_first(ptr %p) {
entry:
  %up = atomicrmw add ptr %p, i32 1 seq_cst
  %was = atomicrmw sub ptr %p, i32 1 seq_cst
  %last = icmp eq i32 %was, 1
  br i1 %last, label %drop, label %use
drop:
  call void @free(ptr %p)
  br label %use
use:
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @only_released(ptr %p) {
entry:
  %was = atomicrmw sub ptr %p, i32 1 seq_cst
  %last = icmp eq i32 %was, 1
  br i1 %last, label %drop, label %use
drop:
  call void @free(ptr %p)
  br label %use
use:
  %v = load i32, ptr %p ; use-after-free
  ret i32 %v
}

define void @resized_to_nothing(i64 %n) {
entry:
  %p = call ptr @malloc(i64 8)
  %q = call ptr @realloc(ptr %p, i64 %n)
  %none = icmp eq ptr %q, null
  %some = icmp ne i64 %n, 0
  %failed = and i1 %none, %some
  br i1 %failed, label %drop, label %out
drop:
  call void @free(ptr %p)
  br label %out
out:
  call void @free(ptr %q)
  ret void
}
