; RENAME @hidden spare REFUSED cannot share its name with the private `@hidden`
; RENAME $spare hidden REFUSED cannot share its name with the private `@hidden`
; RENAME @inner spare GIVES @spare = internal
target triple = "x86_64-pc-windows-msvc"

$spare = comdat any
@hidden = private global i32 0
@inner = internal global i32 0
