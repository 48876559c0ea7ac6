; CUT to-parameter @f field GIVES @f(%0* %0, i1 %c, i32* %field) | @f(%0* null, i1 true, i32* poison)
; CUT to-parameter @f either GIVES i1 %c, i32* %either)
; CUT parameter @taken n REFUSED With typed pointers
; CUT extract @g GIVES %0 = type | declare i32 @f(%0* %0, i1 %c)
%0 = type { i32, i8* }

@address = global void (i32)* @taken

define void @taken(i32 %n) {
  ret void
}

define i32 @f(%0* %0, i1 %c) {
entry:
  %field = getelementptr %0, %0* %0, i32 0, i32 0
  %callee = load void (i32)*, void (i32)** @address
  call void %callee(i32 1)
  br i1 %c, label %then, label %join
then:
  %bytes = bitcast i32* %field to i8*
  %null = icmp eq i8* null, %bytes
  %picked = select i1 %null, i32* %field, i32* null
  br label %join
join:
  %either = phi i32* [ %field, %entry ], [ %picked, %then ]
  %v = load i32, i32* %either
  ret i32 %v
}

define i32 @g() {
  %v = call i32 @f(%0* null, i1 true)
  ret i32 %v
}
