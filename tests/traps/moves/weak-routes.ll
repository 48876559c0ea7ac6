; Other things that may be null, or may not be what the text shows.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@optional = extern_weak global i32
@other_name = weak alias i32 (i32), ptr @pure

define i32 @pure(i32 %x) speculatable nounwind willreturn memory(none) {
  ret i32 %x
}

; MOVE @f A B no -- the variable may not be linked
; MOVE @f C B no -- the pointer may be null, whatever the call says
; MOVE @f D B no -- the alias may be replaced
define i32 @f(i1 noundef %c, ptr noundef %callee) {
entry:
  br i1 %c, label %yes, label %no ; <B>
yes:
  %v = load i32, ptr @optional, align 4 ; <A>
  %w = call i32 %callee() nounwind willreturn nosync memory(none) ; <C>
  %x = call i32 @other_name(i32 1) ; <D>
  ret i32 %v
no:
  ret i32 0
}
