; Without AVX, x86-64 loads 16 bytes atomically by `cmpxchg16b`, which traps where the memory can only be read.

; MOVE @guarded A Z no -- the caller may pass a constant when it is not shared
; MOVE @guarded B Z yes -- a plain load only reads
define i128 @guarded(i1 noundef %shared, ptr dereferenceable(16) align 16 %p) {
entry:
  br i1 %shared, label %atomic, label %plain ; <Z>
atomic:
  %a = load atomic i128, ptr %p unordered, align 16 ; <A>
  ret i128 %a
plain:
  %b = load i128, ptr %p, align 16 ; <B>
  ret i128 %b
}

; MOVE @read A Z no -- a plain load does not show that it can be written
define i128 @read(i1 noundef %shared, ptr %p) {
entry:
  %b = load i128, ptr %p, align 16
  br i1 %shared, label %atomic, label %plain ; <Z>
atomic:
  %a = load atomic i128, ptr %p unordered, align 16 ; <A>
  ret i128 %a
plain:
  ret i128 %b
}
