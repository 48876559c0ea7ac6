; A tour of irls. Open it in an editor, or run: irls check examples/tour.ll

@last = global ptr null

; Hints show what is deduced about %p. Hover over it for the reasons.
define internal void @fill(ptr %p) {
  store i64 7, ptr %p, align 8
  ret void
}

define internal void @remember(ptr %p) {
  store ptr %p, ptr @last, align 8
  ret void
}

; %scratch can live on the stack. %kept cannot: @remember captures it.
define i64 @buffers() {
  %scratch = call align 16 ptr @malloc(i64 32)
  %kept = call align 16 ptr @malloc(i64 32)
  call void @fill(ptr %scratch)
  call void @remember(ptr %kept)
  %first = load i64, ptr %scratch, align 1
  call void @free(ptr %scratch)
  ret i64 %first
}

; %scale can move out of the loop. %total cannot move up: it needs %term.
define i64 @scaled_mean(ptr %values, i64 %n, i64 %k) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %done, label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %total, %loop ]
  %slot = getelementptr i64, ptr %values, i64 %i
  %value = load i64, ptr %slot, align 8
  %scale = mul i64 %k, 3
  %term = mul i64 %value, %scale
  %total = add i64 %sum, %term
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %divide

divide:
  %mean = udiv i64 %total, %n
  br label %done

done:
  %result = phi i64 [ 0, %entry ], [ %mean, %divide ]
  ret i64 %result
}

declare noalias ptr @malloc(i64)
declare void @free(ptr)
