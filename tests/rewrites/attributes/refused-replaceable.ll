; REFUSED: linker may choose another
define linkonce_odr void @f(ptr %p) {
  ret void
}
