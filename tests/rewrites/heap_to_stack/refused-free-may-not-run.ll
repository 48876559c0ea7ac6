; REFUSED: is stored
; The object escapes, and only a free that is sure to run would allow the move.
declare ptr @malloc(i64)
declare void @free(ptr)

@kept = global ptr null

define void @f(i1 %c) {
  %m = call ptr @malloc(i64 4)
  store ptr %m, ptr @kept
  br i1 %c, label %release, label %done
release:
  call void @free(ptr %m)
  br label %done
done:
  ret void
}
