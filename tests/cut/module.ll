; CUT extract @wanted GIVES ; RUN: opt | target triple | %pair = type | %inner = type | @0 = private constant i8 2 | declare void @helper()\n | define weak_odr | $wanted = comdat | ; About @wanted | !1 = | attributes #0 | declare void @other_name() | -About @main | -%lonely | -$helper | -#1 | -!2 = | -@llvm.used
; CUT body @helper REFUSED `@other_name` stands for `@helper`
; CUT body @wanted GIVES declare i8 @wanted(ptr %p) #0\n
; CUT unused GIVES @kept_by_list | @in_assembly | @0 = private constant i8 2 | load i8, ptr @0 | -@forgotten | -%lonely | -!3 = | -@never
; CUT strip metadata GIVES load i8, ptr @1\n | -!0 | -!llvm.ident
; CUT strip attributes GIVES @main() { | !3 = | -attributes #
; RUN: opt -S %s
target triple = "x86_64-unknown-linux-gnu"

module asm "call in_assembly"

%pair = type { %inner, i8 }
%inner = type { i32 }
%lonely = type { i64 }

$wanted = comdat any
$helper = comdat any

@0 = private constant i8 1
@1 = private constant i8 2
@table = internal constant [1 x ptr] [ptr @helper], !note !1
@kept_by_list = internal global i8 0
@llvm.used = appending global [1 x ptr] [ptr @kept_by_list], section "llvm.metadata"

@other_name = alias void (), ptr @helper
@chosen = ifunc void (), ptr @resolver

define linkonce_odr void @helper() comdat prefix i32 1 {
  ret void
}

define internal ptr @resolver() {
  ret ptr @helper
}

; About @wanted
define linkonce_odr i8 @wanted(ptr %p) #0 comdat !note !1 {
  %field = getelementptr %pair, ptr %p, i32 0, i32 1
  store ptr @table, ptr %field
  call void @other_name()
  call void @chosen()
  %v = load i8, ptr @1, !range !0
  %w = add i8 %v, %v
  %x = add i8 %w, %v
  ret i8 %x
  uselistorder i8 %v, { 2, 0, 1 }
}

; About @main
define i8 @main() #1 {
  %v = call i8 @wanted(ptr null), !note !2
  ret i8 %v
}

define internal void @forgotten() {
  call void @never()
  ret void
}

define internal void @in_assembly() {
  ret void
}

declare void @never()

attributes #0 = { nounwind }
attributes #1 = { cold }

!llvm.ident = !{!4}

!0 = !{i8 0, i8 3}
!1 = !{ptr @table}
!2 = !{i8 2}
!3 = !{i8 3}
!4 = !{!"compiler"}
