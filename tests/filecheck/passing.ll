; RUN: opt -S -passes=inline,dse < %s | FileCheck %s
; RUN: llc -mtriple=x86_64-apple-macos < %s | FileCheck %s --check-prefix=ASM
; RUN: opt -S -passes=verify < %s | opt -S -passes=forceattrs -force-attribute=twin:cold | FileCheck %s --check-prefix=COLD

%pair = type { i32, i32 }
@counter = global %pair zeroinitializer
; CHECK: @counter = global %pair

define internal i32 @callee(i32 %x) {
  %square = mul i32 %x, %x
  ret i32 %square
}

define i32 @caller(i32 %x, i1 %add) {
; CHECK-LABEL: define i32 @caller(
; CHECK:         br i1 %add, label %more, label %done
; CHECK:       more:
; CHECK-NEXT:    %square.i = mul i32 %x, %x
; CHECK-NEXT:    [[SUM:%.*]] = add i32 %square.i, 1
; CHECK-NEXT:    store i32 [[SUM]], ptr @counter
; ASM-LABEL: _caller:
; ASM:         callq _callee
; ASM:         _counter(%rip)
entry:
  br i1 %add, label %more, label %done
more:
  %result = call i32 @callee(i32 %x)
  %sum = add i32 %result, 1
  store i32 %sum, ptr @counter
  br label %done
done:
  ret i32 %x
}

; CHECK-LABEL: @twin(i32 %x, i32 %0)
; CHECK-NEXT:    %2 = add i32 %x, %0
; CHECK-NEXT:    %3 = mul i32 %2, %x
; CHECK-NEXT:    ret i32 %3
; COLD: Function Attrs: cold
; COLD-NEXT: define i32 @twin(
define i32 @twin(i32 %x, i32 %0) {
  %5 = add i32 %x, %0
  %9 = mul i32 %5, %x
  ret i32 %9
}
