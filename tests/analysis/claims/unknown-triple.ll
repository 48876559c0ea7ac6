; LLVM has no layout for this triple, so nothing may rest on a size or on a default alignment.
target triple = "z80-unknown-none"

@table = global [8 x ptr] zeroinitializer, align 16

declare ptr @malloc(i16)
declare void @free(ptr)

; FACT @entry_at ret align 1 -- the stride is unknown
define ptr @entry_at(i16 %i) {
  %p = getelementptr ptr, ptr @table, i16 %i
  ret ptr %p
}

; FACT @first_entry ret align 16 -- no size matters
define ptr @first_entry() {
  %p = getelementptr [8 x ptr], ptr @table, i16 0, i16 0
  ret ptr %p
}

; FACT @unstated %p align 1 -- what the load takes for granted is unknown
; FACT @unstated %q align 4 -- it is stated
define void @unstated(ptr %p, ptr %q) {
  %a = load i32, ptr %p
  %b = load i32, ptr %q, align 4
  ret void
}


; FACT @small_number ret nonnull yes
define ptr @small_number() {
  ret ptr inttoptr (i64 8 to ptr)
}

; FACT @large_number ret nonnull no -- a pointer may have only 32 bits
define ptr @large_number() {
  ret ptr inttoptr (i64 4294967296 to ptr)
}
