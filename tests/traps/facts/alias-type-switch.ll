; The switch is on a named type that stands for i8, where 255 is -1.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%Byte = type i8

declare void @free(ptr)

; FACT @release nofree no -- the case is taken
define void @release(ptr %p) {
entry:
  %c = sub %Byte 0, 1
  switch %Byte %c, label %no [ %Byte 255, label %yes ]
yes:
  call void @free(ptr %p)
  ret void
no:
  ret void
}
