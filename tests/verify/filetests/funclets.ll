; RUN: split-file
;--- edges-agree
declare void @g()
declare i32 @__CxxFrameHandler3(...)
define void @f() personality i32 (...)* @__CxxFrameHandler3 {
  invoke void @g() to label %end unwind label %a
end:
  ret void
a:
  %x = cleanuppad within none []
  invoke void @g() ["funclet"(token %x)] to label %n unwind label %b
n:
  cleanupret from %x unwind label %b
b:
  %y = cleanuppad within none []
  cleanupret from %y unwind to caller
}
;--- edges-differ
declare void @g()
declare i32 @__CxxFrameHandler3(...)
define void @f() personality i32 (...)* @__CxxFrameHandler3 {
  invoke void @g() to label %end unwind label %a
end:
  ret void
a:
  %x = cleanuppad within none []
  invoke void @g() ["funclet"(token %x)] to label %n unwind label %b
n:
  cleanupret from %x unwind to caller ; error exception-handling: same place
b:
  %y = cleanuppad within none []
  cleanupret from %y unwind to caller
}
;--- own-exception
declare void @g()
declare i32 @__CxxFrameHandler3(...)
define void @f() personality i32 (...)* @__CxxFrameHandler3 {
  invoke void @g() to label %end unwind label %a
end:
  ret void
a:
  %x = cleanuppad within none []
  cleanupret from %x unwind label %a ; error exception-handling: inside itself
}
;--- stays-inside
declare void @g()
declare i32 @__CxxFrameHandler3(...)
define void @f() personality i32 (...)* @__CxxFrameHandler3 {
  invoke void @g() to label %end unwind label %a
end:
  ret void
a:
  %x = cleanuppad within none []
  cleanupret from %x unwind label %b ; error exception-handling: must leave
b:
  %y = cleanuppad within %x []
  cleanupret from %y unwind to caller
}
;--- two-pads-at-once
declare void @g()
declare i32 @__CxxFrameHandler3(...)
define void @f() personality i32 (...)* @__CxxFrameHandler3 {
  invoke void @g() to label %end unwind label %a
end:
  ret void
a:
  %x = cleanuppad within none []
  invoke void @g() to label %end unwind label %b ; error exception-handling: more than one
b:
  %y = cleanuppad within %x []
  cleanupret from %y unwind to caller
}
;--- each-other
declare void @g()
declare i32 @__CxxFrameHandler3(...)
define void @f() personality i32 (...)* @__CxxFrameHandler3 {
  invoke void @g() to label %end unwind label %a
end:
  ret void
a:
  %x = cleanuppad within none []
  cleanupret from %x unwind label %b ; error exception-handling: each other
b:
  %y = cleanuppad within none []
  cleanupret from %y unwind label %a
}
;--- token
declare void @g()
declare i32 @__CxxFrameHandler3(...)
declare i8* @llvm.objc.retain(i8*)
define void @f() personality i32 (...)* @__CxxFrameHandler3 {
  invoke void @g() to label %end unwind label %a
end:
  ret void
a:
  %x = cleanuppad within none []
  call i8* @llvm.objc.retain(i8* null) ["funclet"(token %x)]
  unreachable
}
;--- no-token
declare void @g()
declare i32 @__CxxFrameHandler3(...)
declare i8* @llvm.objc.retain(i8*)
define void @f() personality i32 (...)* @__CxxFrameHandler3 {
  invoke void @g() to label %end unwind label %a
end:
  ret void
a:
  %x = cleanuppad within none []
  call i8* @llvm.objc.retain(i8* null) ; warning exception-handling: LLVM 17 rejects this
  unreachable
}
;--- wrong-token
declare void @g()
declare i32 @__CxxFrameHandler3(...)
define void @f() personality i32 (...)* @__CxxFrameHandler3 {
  invoke void @g() to label %end unwind label %a
end:
  ret void
a:
  %x = cleanuppad within none []
  call void @g() ["funclet"(token none)] ; error operand-bundle: `catchpad`
  unreachable
}
