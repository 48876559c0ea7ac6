; Nothing writes what a `noalias readonly` parameter points to, but the LangRef does not say that nothing frees it.
declare void @free(ptr)
declare void @look(ptr readonly captures(none)) nosync

; MOVE @freed A B no -- it would be read after the free
define i32 @freed(ptr noalias readonly %p) {
  %v = load i32, ptr %p ; <A>
  call void @free(ptr %p)
  ret i32 %v ; <B>
}

; MOVE @looked_at A B yes -- the callee only reads it
define i32 @looked_at(ptr noalias readonly %p) {
  %v = load i32, ptr %p ; <A>
  call void @look(ptr %p)
  ret i32 %v ; <B>
}
