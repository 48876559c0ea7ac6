; Two fences synchronise through any atomic access between them, and the LangRef does not except `unordered`.

; MOVE @receive A Z no -- the fence would acquire nothing
; MOVE @receive B Z yes -- a plain load may enter
define void @receive(ptr %flag, ptr %other) {
  %seen = load atomic i32, ptr %flag unordered, align 4 ; <A>
  %plain = load i32, ptr %other ; <B>
  fence acquire
  ret void ; <Z>
}

; MOVE @send A Z no -- the fence would release nothing
; MOVE @send B Z yes -- a plain store may enter
define void @send(ptr %flag) {
  %other = getelementptr i32, ptr %flag, i64 1
  fence release ; <Z>
  store atomic i32 1, ptr %flag unordered, align 4 ; <A>
  store i32 1, ptr %other ; <B>
  ret void
}
