; RENAME @"" %1 first GIVES blockaddress(@1, %1), ptr blockaddress(@0, %2)
; RENAME @"" %2 second GIVES blockaddress(@1, %second), ptr blockaddress(@0, %2)
; RENAME @0 %2 second GIVES blockaddress(@1, %2), ptr blockaddress(@0, %second)
@table = global [2 x ptr] [ptr blockaddress(@1, %2), ptr blockaddress(@0, %2)]

define void @0() {
  br label %1
1:
  br label %2
2:
  ret void
}

define i32 @""(ptr %p) {
  indirectbr ptr %p, [label %1, label %2, label %3]
1:
  ret i32 1
2:
  ret i32 2
3:
  ret i32 3
}
