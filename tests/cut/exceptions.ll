; CUT block @landing pad GIVES %r = call i32 @may(i32 1) [ "deopt"(i32 %n) ]\n  br label %ok | -landingpad
; CUT block @landing ok GIVES %r = call i32 @may(i32 1) | unreachable
; CUT instruction "at:%r = invoke" GIVES entry:\n  br label %ok | ret i32 poison | -landingpad
; CUT instruction "at:%lp = landingpad" REFUSED must stay for as long as its block does
; CUT body @landing GIVES declare i32 @landing(i32 %n) uwtable\n
; CUT block @funclets second GIVES [label %first] unwind label %cleanup | -%c2
; CUT block @funclets cleanup GIVES label %second] unwind to caller | -%cl =
; CUT poison @funclets c1 REFUSED no other value can stand in for it
; CUT to-parameter @funclets c1 REFUSED A parameter cannot have the type
declare i32 @may(i32)
declare i32 @personality(...)
declare i32 @__CxxFrameHandler3(...)

define i32 @landing(i32 %n) uwtable personality ptr @personality {
entry:
  %r = invoke i32 @may(i32 1) [ "deopt"(i32 %n) ]
          to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %lp = landingpad { ptr, i32 }
          cleanup
  br label %rethrow
rethrow:
  resume { ptr, i32 } %lp
}

define void @funclets() personality ptr @__CxxFrameHandler3 {
entry:
  %slot = alloca i32
  %a = invoke i32 @may(i32 2) to label %done unwind label %dispatch
dispatch:
  %cs = catchswitch within none [label %first, label %second] unwind label %cleanup
first:
  %c1 = catchpad within %cs [ptr null, i32 0, ptr %slot]
  %b = invoke i32 @may(i32 3) [ "funclet"(token %c1) ] to label %leave unwind label %inner
inner:
  %in = cleanuppad within %c1 []
  cleanupret from %in unwind label %cleanup
leave:
  catchret from %c1 to label %done
second:
  %c2 = catchpad within %cs [ptr null, i32 64, ptr null]
  %d = invoke i32 @may(i32 4) [ "funclet"(token %c2) ] to label %leave2 unwind label %cleanup
leave2:
  catchret from %c2 to label %done
cleanup:
  %cl = cleanuppad within none []
  cleanupret from %cl unwind to caller
done:
  ret void
}
