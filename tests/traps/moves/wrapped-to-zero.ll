; An offset of 2^64 is no offset, unless a flag forbids the wrap. Then the address is poison.
target triple = "x86_64-unknown-linux-gnu"
@g = global i32 0
declare void @stop() memory(inaccessiblemem: readwrite) nosync nofree

; MOVE @f A Z no -- the load of poison would run before the call that never returns
; MOVE @f B Z no -- the same with `nuw`
; MOVE @f C Z yes -- without a flag it is `@g`
define void @f() {
  %inbounds = getelementptr inbounds [1099511627776 x i8], ptr @g, i64 16777216
  %unsigned = getelementptr nuw [1099511627776 x i8], ptr @g, i64 16777216
  %plain = getelementptr [1099511627776 x i8], ptr @g, i64 16777216
  call void @stop() ; <Z>
  %a = load i32, ptr %inbounds ; <A>
  %b = load i32, ptr %unsigned ; <B>
  %c = load i32, ptr %plain ; <C>
  ret void
}
