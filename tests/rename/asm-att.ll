; RENAME @g . REFUSED may be read as a register, an operator or a number
; RENAME @g rbx GIVES @rbx = internal
target triple = "x86_64-unknown-linux-gnu"
@g = internal global i32 42

define i32 @read() {
  %r = call i32 asm "movl $1, $0", "=r,*m"(ptr elementtype(i32) @g)
  %s = call i32 asm inteldialect "mov $0, $1", "=r,r,~{dirflag}"(i32 %r)
  ret i32 %s
}
