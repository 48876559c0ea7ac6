; RENAME $shared pooled REFUSED Rename `@shared`, and the comdat follows
; RENAME @shared pooled GIVES $pooled = comdat any | @pooled() comdat {
; RENAME @key other GIVES $other = comdat largest | comdat($other) | @other = alias
target triple = "x86_64-pc-windows-msvc"

$shared = comdat any

define linkonce_odr i32 @shared() comdat {
  ret i32 4
}

$key = comdat largest
@table = private constant [2 x i32] zeroinitializer, comdat($key)
@key = alias i32, ptr @table
