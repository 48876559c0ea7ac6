; Each invoke becomes a branch, and the pad's phi loses those edges.
;--- before.ll
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @may_throw()
declare i32 @personality(...)

define i32 @f() personality ptr @personality {
entry:
  %m = invoke ptr @malloc(i64 4)
          to label %use unwind label %pad
use:
  store i32 1, ptr %m
  invoke void @may_throw() to label %release unwind label %pad
release:
  invoke void @free(ptr %m) to label %done unwind label %pad
done:
  ret i32 0
pad:
  %stage = phi i32 [ 1, %entry ], [ 2, %use ], [ 3, %release ]
  %caught = landingpad { ptr, i32 } cleanup
  ret i32 %stage
}
;--- after.ll
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @may_throw()
declare i32 @personality(...)

define i32 @f() personality ptr @personality {
entry:
  %m = alloca i8, i64 4, align 16
  br label %use
use:
  store i32 1, ptr %m
  invoke void @may_throw() to label %release unwind label %pad
release:
  br label %done
done:
  ret i32 0
pad:
  %stage = phi i32 [ 2, %use ]
  %caught = landingpad { ptr, i32 } cleanup
  ret i32 %stage
}
