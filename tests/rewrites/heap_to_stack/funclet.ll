; The free in a cleanup funclet goes too, and a named phi that loses its only edge leaves poison behind.
;--- before.ll
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @may_throw([1 x i32])
declare i32 @__CxxFrameHandler3(...)

define void @f() personality ptr @__CxxFrameHandler3 {
entry:
  %m = invoke ptr @malloc(i64 4) to label %use unwind label %failed
use:
  invoke void @may_throw([1 x i32] [i32 1]) to label %done unwind label %cleanup
done:
  invoke void @free(ptr %m) to label %exit unwind label %cleanup
exit:
  ret void
cleanup:
  %stage = phi [1 x i32] [ [i32 1], %done ], [ [i32 2], %use ]
  %pad = cleanuppad within none []
  call void @free(ptr %m) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
failed:
  %why = phi [1 x i32] [ [i32 3], %entry ]
  %other = cleanuppad within none []
  call void @may_throw([1 x i32] %why) [ "funclet"(token %other) ]
  cleanupret from %other unwind to caller
}
;--- after.ll
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @may_throw([1 x i32])
declare i32 @__CxxFrameHandler3(...)

define void @f() personality ptr @__CxxFrameHandler3 {
entry:
  %m = alloca i8, i64 4, align 16
  br label %use
use:
  invoke void @may_throw([1 x i32] [i32 1]) to label %done unwind label %cleanup
done:
  br label %exit
exit:
  ret void
cleanup:
  %stage = phi [1 x i32] [ [i32 2], %use ]
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
failed:
  %other = cleanuppad within none []
  call void @may_throw([1 x i32] poison) [ "funclet"(token %other) ]
  cleanupret from %other unwind to caller
}
