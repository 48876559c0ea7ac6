; RENAME @f sp WARNS as a register
; RENAME @f x0 WARNS as a register
; RENAME @f nzcv WARNS as a register
; RENAME @f test1 QUIET @test1()
; RENAME @f incr QUIET @incr()
; RENAME @f total QUIET @total()
; RENAME @hidden sp QUIET @sp =
target triple = "aarch64-unknown-linux-gnu"

@hidden = private global i8 0

define internal void @f() {
  ret void
}
