@seen = global ptr null

declare noalias ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare ptr @_Znwm(i64)
declare noalias ptr @open_handle()
declare ptr @find_handle()
declare void @fill(ptr captures(none))
declare void @register(ptr)

; FACT @filled ret noalias yes -- the callee keeps no copy
define ptr @filled() {
  %m = call ptr @malloc(i64 8)
  call void @fill(ptr %m)
  ret ptr %m
}

; FACT @registered ret noalias no -- this one may
define ptr @registered() {
  %m = call ptr @malloc(i64 8)
  call void @register(ptr %m)
  ret ptr %m
}

; FACT @or_null ret noalias yes -- null aliases nothing
define ptr @or_null(i1 %fails) {
entry:
  %slot = alloca ptr
  %m = call ptr @filled()
  store ptr %m, ptr %slot
  br i1 %fails, label %undo, label %done
undo:
  call void @free(ptr %m)
  store ptr null, ptr %slot
  br label %done
done:
  %r = load ptr, ptr %slot
  ret ptr %r
}

; FACT @or_given ret noalias no -- the caller has that one already
define ptr @or_given(ptr %p, i1 %c) {
  %m = call ptr @malloc(i64 8)
  %r = select i1 %c, ptr %m, ptr %p
  ret ptr %r
}

; FACT @also_out ret noalias no -- the caller finds a second pointer in %out
define ptr @also_out(ptr %out) {
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr %out
  ret ptr %m
}

; FACT @ring ret noalias no -- and here in the object itself
define ptr @ring() {
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr %m
  ret ptr %m
}

; FACT @box ret noalias yes -- what it holds may be shared, but it is not
define ptr @box(ptr %p) {
  %m = call ptr @malloc(i64 8)
  store ptr %p, ptr %m
  ret ptr %m
}

; FACT @as_a_number ret noalias no -- the number can be made a pointer again
define ptr @as_a_number(ptr %out) {
  %m = call ptr @malloc(i64 8)
  %n = ptrtoint ptr %m to i64
  store i64 %n, ptr %out
  ret ptr %m
}

; FACT @grown ret noalias yes -- realloc makes a new object
define ptr @grown(ptr %p) {
  %m = call ptr @realloc(ptr %p, i64 64)
  ret ptr %m
}

; FACT @own_new ret noalias no -- a program's own `new` may keep a list
define ptr @own_new() {
  %m = call ptr @_Znwm(i64 8)
  ret ptr %m
}

; FACT @opened ret noalias yes -- the declaration says so
define ptr @opened() {
  %h = call ptr @open_handle()
  ret ptr %h
}

; FACT @opened_twice_removed ret noalias yes -- and so does the body above
define ptr @opened_twice_removed() {
  %h = call ptr @opened()
  ret ptr %h
}

; FACT @opened_and_noted ret noalias no -- the handle is published
define ptr @opened_and_noted() {
  %h = call ptr @opened()
  store ptr %h, ptr @seen
  ret ptr %h
}

; FACT @out_of_a_handle ret noalias no -- the handle is fresh, but not what it holds
define ptr @out_of_a_handle() {
  %h = call ptr @open_handle()
  %held = load ptr, ptr %h
  ret ptr %held
}

; FACT @found ret noalias no -- this declaration does not say so
define ptr @found() {
  %h = call ptr @find_handle()
  ret ptr %h
}

; FACT @default_allocator ret noalias no -- the body can be replaced
define weak ptr @default_allocator() {
  %m = call ptr @malloc(i64 8)
  ret ptr %m
}

; FACT @by_default ret noalias no -- so its callers learn nothing
define ptr @by_default() {
  %m = call ptr @default_allocator()
  ret ptr %m
}

; FACT @retried ret noalias yes -- whenever the recursion returns, it is with a fresh object
define ptr @retried() {
entry:
  %m = call ptr @malloc(i64 8)
  %failed = icmp eq ptr %m, null
  br i1 %failed, label %again, label %done
again:
  %r = call ptr @retried()
  ret ptr %r
done:
  ret ptr %m
}

; FACT @zero_page ret noalias no -- an object may lie at null
define ptr @zero_page() null_pointer_is_valid {
  ret ptr null
}
