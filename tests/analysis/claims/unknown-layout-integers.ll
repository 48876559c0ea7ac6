; Without a layout no store has a known size, and one of an integer may still hold a pointer.
; Model-labelled from the LangRef of LLVM 22.

target triple = "riscv99-unknown-none"

@sink = global i64 0

declare noalias ptr @malloc(i64)

; LOCAL @hands_out %compared yes -- its address is only tested
; LOCAL @hands_out %stored no -- the caller gets it as an integer
define i1 @hands_out(ptr %out) {
  %compared = call ptr @malloc(i64 8)
  %address = ptrtoint ptr %compared to i64
  %failed = icmp eq i64 %address, 0
  %stored = call ptr @malloc(i64 8)
  %bits = ptrtoint ptr %stored to i64
  store i64 %bits, ptr %out
  ret i1 %failed
}

; FACT @keeps_a_copy ret noalias no -- the global leads to it too
define ptr @keeps_a_copy() {
  %m = call ptr @malloc(i64 8)
  %bits = ptrtoint ptr %m to i64
  store i64 %bits, ptr @sink
  ret ptr %m
}
