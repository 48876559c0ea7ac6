; RENAME @f g REFUSED may look it up
; RENAME @packed g WARNS finds symbols by name
; RENAME @own g QUIET @g = internal
@name = constant [2 x i8] c"f\00"
@names = constant [11 x i8] c"one\00packed\00"
@f = global i8 0
@packed = global i8 0
@own = internal global i8 0

declare ptr @"\01dlsym"(ptr, ptr)
