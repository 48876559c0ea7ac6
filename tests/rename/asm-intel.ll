; RENAME @g rbx REFUSED may be read as a register
; RENAME @g R8d REFUSED may be read as a register
; RENAME @g offset REFUSED may be read as a register
; RENAME @g word REFUSED may be read as a register
; RENAME @g test1 GIVES @test1 = internal
; RENAME @g total GIVES @total = internal
; RENAME @own rbx GIVES @rbx = private
target triple = "x86_64-unknown-linux-gnu"
@g = internal global i32 42
@own = private global i32 0

define i32 @read(ptr %p) {
  %r = call i32 asm inteldialect "mov $0, $1", "=r,*m"(ptr elementtype(i32) %p)
  ret i32 %r
}
