; LLVM's casts of a tile are `memory(none)`, yet become tile instructions, which fault once the tiles are released.
target triple = "x86_64-unknown-linux-gnu"

; MOVE @cast A B no -- the tiles are released by then
; MOVE @cast C B yes -- a vector needs no tile register
define <256 x i32> @cast(ptr %p) {
  %t = call x86_amx @llvm.x86.tileloadd64.internal(i16 16, i16 64, ptr %p, i64 64)
  %v = call <256 x i32> @llvm.x86.cast.tile.to.vector.v256i32(x86_amx %t) ; <A>
  %w = add <256 x i32> %v, %v ; <C>
  call void @llvm.x86.tilerelease()
  ret <256 x i32> %w ; <B>
}

; MOVE @older A B no -- the same, in the older spelling
define <256 x i32> @older(ptr %p) {
  %t = call x86_amx @llvm.x86.tileloadd64.internal(i16 16, i16 64, ptr %p, i64 64)
  %v = bitcast x86_amx %t to <256 x i32> ; <A>
  call void @llvm.x86.tilerelease()
  ret <256 x i32> %v ; <B>
}
