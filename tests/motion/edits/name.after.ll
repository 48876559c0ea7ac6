; name
%0 = type { i32 }
@target = global ptr blockaddress(@f, %bb5)
declare i32 @next(i32)

define i32 @f(i32 %arg0, ptr byval(%0) %arg1) {
entry:
  %v3.1 = call i32 @next(i32 %arg0)
  %v3 = getelementptr %0, ptr %arg1, i32 %v3.1
  br label %bb4
bb4:
  br label %bb5

bb5:                                              ; preds = %bb4
  %v6 = phi i32 [ %v3.1, %bb4 ]
  ret i32 %v6
}
