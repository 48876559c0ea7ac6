; A deopt bundle reads through its pointers, even those that have not escaped.
declare void @pure() nosync nounwind willreturn memory(none)

; MOVE @named A B no -- the bundle reads the slot
define void @named() {
  %slot = alloca i32
  store i32 1, ptr %slot ; <A>
  call void @pure() [ "deopt"(ptr %slot) ]
  ret void ; <B>
}

; MOVE @restrict A B no -- the same
define void @restrict(ptr noalias %p) {
  call void @pure() [ "deopt"(ptr %p) ] ; <B>
  store i32 1, ptr %p ; <A>
  ret void
}

; MOVE @unnamed A B yes -- it reads another slot
define void @unnamed() {
  %slot = alloca i32
  %other = alloca i32
  store i32 1, ptr %slot ; <A>
  call void @pure() [ "deopt"(ptr %other) ]
  ret void ; <B>
}
