; The entry block ends in the allocation, so what follows it in the text is no place for an alloca: here a pad and a loop.
;--- before.ll
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare i32 @personality(...)

define void @f(i1 %more) personality ptr @personality {
entry:
  %local = alloca i32
  %outer = invoke ptr @malloc(i64 8) to label %loop unwind label %pad
pad:                                              ; preds = %entry
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
loop:                                             ; preds = %loop, %entry
  %scratch = call ptr @malloc(i64 128)
  call void @free(ptr %scratch)
  br i1 %more, label %loop, label %done
done:
  call void @free(ptr %outer)
  ret void
}
;--- after.ll
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare i32 @personality(...)

define void @f(i1 %more) personality ptr @personality {
entry:
  %local = alloca i32
  %outer = alloca i8, i64 8, align 16
  %scratch = alloca i8, i64 128, align 16
  br label %loop
pad:                                              ; No predecessors!
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
loop:                                             ; preds = %loop, %entry
  br i1 %more, label %loop, label %done
done:
  ret void
}
