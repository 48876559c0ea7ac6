; REFUSED: previous turn
declare ptr @malloc(i64)
declare void @free(ptr)

define void @f(ptr %first) {
entry:
  br label %loop
loop:
  %earlier = phi ptr [ %first, %entry ], [ %m, %loop ]
  %m = call ptr @malloc(i64 1)
  store i1 false, ptr %m
  %again = load i1, ptr %earlier
  store i1 true, ptr %m
  br i1 %again, label %loop, label %done
done:
  ret void
}
