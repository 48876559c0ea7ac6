; `malloc_usable_size` and `longjmp`, where no call has their own name and type.
; Model-labelled from the LangRef of LLVM 22.

@sink = global ptr null
@hook = global ptr @malloc_size

declare ptr @malloc(i64)
declare void @free(ptr)
declare i64 @malloc_usable_size(...)
declare i64 @"\01_sallocx"(ptr, i32) nounwind willreturn
declare i64 @malloc_size(ptr)
declare i64 @measure(...)
declare void @longjmp(...)
declare void @look(ptr) nounwind willreturn

; HEAP @plain %m yes -- it calls nothing through a pointer
define void @plain() {
  %m = call ptr @malloc(i64 8)
  call void @look(ptr %m)
  call void @free(ptr %m)
  ret void
}

; HEAP @without_a_prototype %m no -- the allocator would look for its header on the stack
define i64 @without_a_prototype() {
  %m = call ptr @malloc(i64 8)
  %n = call i64 (ptr, ...) @malloc_usable_size(ptr %m) nounwind willreturn
  call void @free(ptr %m)
  ret i64 %n
}

; HEAP @by_its_symbol %m no -- that is `sallocx` on Mach-O
define i64 @by_its_symbol() {
  %m = call ptr @malloc(i64 8)
  %n = call i64 @"\01_sallocx"(ptr %m, i32 0)
  call void @free(ptr %m)
  ret i64 %n
}

; HEAP @by_a_hook %private yes -- the hook does not get it
; HEAP @by_a_hook %m no -- the variable holds `malloc_size`
define i64 @by_a_hook() {
  %private = call ptr @malloc(i64 8)
  %m = call ptr @malloc(i64 8)
  %callee = load ptr, ptr @hook
  %n = call i64 %callee(ptr %m) nounwind willreturn
  call void @free(ptr %m)
  call void @free(ptr %private)
  ret i64 %n
}

; LOCAL @stays %m yes -- code out of view is taken not to jump
define void @stays(ptr %buffer) {
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr @sink
  call i64 (ptr, ...) @measure(ptr %buffer) nounwind
  call void @free(ptr %m)
  ret void
}

; LOCAL @jumps %m no -- the jump skips the free
define void @jumps(ptr %buffer) {
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr @sink
  call void (ptr, i32, ...) @longjmp(ptr %buffer, i32 1) nounwind
  call void @free(ptr %m)
  ret void
}
