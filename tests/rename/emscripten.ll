; An `invoke` becomes a call of `invoke_` and its signature.
; RENAME @f invoke_vi WARNS Emscripten's exceptions
; RENAME @f invoke_all QUIET @invoke_all(
target triple = "wasm32-unknown-emscripten"

define internal void @f(ptr %p, i32 %n) {
  ret void
}
