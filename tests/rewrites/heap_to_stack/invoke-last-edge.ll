; Older LLVMs reject a phi with no entries. Nothing reaches its uses any more, so they get poison.
;--- before.ll
declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @personality(...)

define i32 @f() personality ptr @personality {
  %1 = invoke ptr @malloc(i64 4) to label %2 unwind label %3
2:
  store i32 1, ptr %1
  ret i32 0
3:
  %4 = phi i32 [ 1, %0 ]
  %5 = landingpad { ptr, i32 } cleanup
  ret i32 %4
}
;--- after.ll
declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @personality(...)

define i32 @f() personality ptr @personality {
  %1 = alloca i8, i64 4, align 16
  br label %2
2:
  store i32 1, ptr %1
  ret i32 0
3:
  %4 = landingpad { ptr, i32 } cleanup
  ret i32 poison
}
