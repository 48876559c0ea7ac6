; Of two fields of one layout, the later one counts. Pointers have four bytes.
target datalayout = "p:64:64-p:32:32"

; MOVE @next B A no -- the second pointer starts at byte 4
define i32 @next(ptr %node) {
  %link = getelementptr ptr, ptr %node, i32 1
  %raw = getelementptr i8, ptr %node, i32 4
  store ptr null, ptr %link ; <A>
  %bits = load i32, ptr %raw ; <B>
  ret i32 %bits
}
