; A call of an alias is a call of the function behind it, unless either can be replaced.

@firm = alias void (ptr), ptr @looks
@second = internal alias void (ptr), ptr @firm
@loose = weak alias void (ptr), ptr @looks
@of_weak = alias void (ptr), ptr @weakly_looks
@shifted = alias void (ptr), getelementptr (i8, ptr @looks, i64 4)

define internal void @looks(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

define weak void @weakly_looks(ptr %p) {
  ret void
}

; FACT @calls %a captures none -- the alias is final, and so is what it names
; FACT @calls %b captures none -- so is an alias of that
; FACT @calls %c captures address, provenance -- a weak alias can be replaced
; FACT @calls %d captures address, provenance -- a call by the function's name need not reach the body that the alias does
; FACT @calls %e captures address, provenance -- it is not the function's start
; FACT @calls %f captures address, provenance -- the call has another type
define void @calls(ptr %a, ptr %b, ptr %c, ptr %d, ptr %e, ptr %f) {
  call void @firm(ptr %a)
  call void @second(ptr %b)
  call void @loose(ptr %c)
  call void @of_weak(ptr %d)
  call void @shifted(ptr %e)
  call i32 @firm(ptr %f)
  ret void
}
