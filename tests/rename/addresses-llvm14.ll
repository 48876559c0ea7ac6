; RENAME @0 one REFUSED named and numbered functions
@places = global [2 x i8*] [i8* blockaddress(@0, %a), i8* blockaddress(@1, %a)]

define void @0() {
  br label %a
a:
  ret void
}

define void @1() {
  br label %a
a:
  ret void
}
