; Named types as a divisor, a length and a pointer of another space.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%byte = type i8
%size = type i64

declare void @llvm.memset.p0.i64(ptr, i8, %size, i1)

; MOVE @divide A B no -- 255 is -1, by which the least value cannot be divided
; MOVE @divide C B no -- 256 is 0
define i8 @divide(%byte noundef %x, i1 noundef %c) {
entry:
  br i1 %c, label %yes, label %no ; <B>
yes:
  %q = sdiv %byte %x, 255 ; <A>
  %r = udiv %byte %x, 256 ; <C>
  ret i8 %q
no:
  ret i8 0
}

; MOVE @cleared B A no -- the length covers it
define i8 @cleared(ptr %p) {
  %last = getelementptr %size, ptr %p, %byte 1
  call void @llvm.memset.p0.i64(ptr %p, i8 0, %size 9, i1 false) ; <A>
  %v = load %byte, ptr %last ; <B>
  ret i8 %v
}

%Count = type i32
declare i32 @count()

; MOVE @ranged A B yes -- the range leaves 0 out
; MOVE @ranged C B no -- this one does not
define i32 @ranged(i32 %x, i1 %c) {
  %some = call noundef range(%Count 1, 4) i32 @count()
  %any = call noundef range(%Count 0, 4) i32 @count()
  br i1 %c, label %divide, label %out ; <B>
divide:
  %q = udiv i32 %x, %some ; <A>
  %r = udiv i32 %q, %any
  %s = udiv i32 %x, %any ; <C>
  ret i32 %r
out:
  ret i32 0
}
