; RENAME @f g QUIET @g(
target triple = "aarch64-linux-gnu"

define <4 x i32> @f(<4 x i32> %v) {
  %r = call <4 x i32> asm "shl $0.4s, $1.4s, $2", "=w,w,i"(<4 x i32> %v, i32 1)
  ret <4 x i32> %r
}
