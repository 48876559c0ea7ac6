; Offsets have 32 bits here, so an index of 2^32 is 0, and two halves of the range add up to 0.
target datalayout = "p:64:64:64:32"

@kept = global ptr null

; FACT @truncated %p captures address, provenance -- it is read back
define void @truncated(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %same = getelementptr i8, ptr %slot, i64 4294967296
  %q = load ptr, ptr %same
  store ptr %q, ptr @kept
  ret void
}

; FACT @added %p captures address, provenance -- the same
define void @added(ptr %p) {
  %slot = alloca ptr
  %far = getelementptr i8, ptr %slot, i32 -2147483648
  %same = getelementptr i8, ptr %far, i32 -2147483648
  store ptr %p, ptr %same
  %q = load ptr, ptr %slot
  store ptr %q, ptr @kept
  ret void
}
