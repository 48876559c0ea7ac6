; No data layout is stated. On this triple an i64 needs only 4 bytes of alignment.
target triple = "i386-unknown-linux-gnu"

@pair = global { i32, double } zeroinitializer, align 16

; FACT @second ret align 4 -- the field starts at byte 4
define ptr @second() {
  ret ptr getelementptr ({ i32, double }, ptr @pair, i32 0, i32 1)
}
