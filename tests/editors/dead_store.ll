; RUN: opt -S -passes=dse < %s | FileCheck %s
; RUN: opt -S -passes=verify < %s | FileCheck %s --check-prefix=KEPT

define i32 @overwrite(ptr %place, i32 %value) {
; CHECK-LABEL: @overwrite(
; CHECK-NEXT:    [[SUM:%.*]] = add i32 %value, 1
; CHECK-NEXT:    store i32 41, ptr %place
; CHECK:         ret i32 [[SUM]]
; KEPT: store i32 41
  %sum = add i32 %value, 1
  store i32 41, ptr %place
  store i32 42, ptr %place
  ret i32 %sum
}
