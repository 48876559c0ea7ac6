; With no data layout, an i64 is aligned to 8 on this triple, and offsets wrap at 32 bits.
target triple = "wasm32-unknown-unknown"

; MOVE @field B A no -- the field starts at byte 8
define i32 @field(ptr %p) {
  %second = getelementptr { i32, i64 }, ptr %p, i32 0, i32 1
  %raw = getelementptr i8, ptr %p, i32 12
  store i64 0, ptr %second ; <A>
  %v = load i32, ptr %raw ; <B>
  ret i32 %v
}

; MOVE @wrapped B A no -- it is the same address
define i32 @wrapped(ptr %p) {
  %same = getelementptr i8, ptr %p, i64 4294967296
  store i32 0, ptr %p ; <A>
  %v = load i32, ptr %same ; <B>
  ret i32 %v
}
