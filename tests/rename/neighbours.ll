; RENAME @g tls WARNS spelled like `@tls$tlv$init`
; RENAME @g near WARNS spelled like `@near$local`
; RENAME @g code WARNS spelled like `@.text.code`
; RENAME @g split WARNS spelled like `@split.__part.1`
; RENAME @g str QUIET @str()
; RENAME @g spl QUIET @spl()
; RENAME @g count QUIET @count()
; RENAME @kernel other WARNS `@kernel.kd` is only declared
; RENAME @kernel.kd other WARNS `@kernel.kd` is only declared
; RENAME @g other QUIET @other()
; RENAME @g.calls other QUIET @other =
@"tls$tlv$init" = global i32 0
@"near$local" = private global i32 0
@.text.code = global i32 0
@split.__part.1 = global i32 0
@.str = private constant i8 0
@count.1 = internal global i32 0
@g.calls = internal global i32 0
@kernel.kd = external constant i8

define void @g() {
  ret void
}

define void @kernel() {
  ret void
}
