; Where the object may be freed, what `dereferenceable` implies is written in its place.
;--- before.ll
declare noalias ptr @malloc(i64)
declare void @unknown()

define i1 @stays(ptr dereferenceable(2) %p, i1 %c) nofree nosync {
  store i32 0, ptr %p, align 1
  br i1 %c, label %done, label %done
done:
  ret i1 %c
}

define ptr @may_go(ptr %p) {
  store i32 0, ptr %p, align 1
  call void @unknown()
  %m = call ptr @malloc(i64 8)
  store i8 0, ptr %m
  ret ptr %m
}
;--- after.ll
declare noalias ptr @malloc(i64)
declare void @unknown()

define noundef i1 @stays(ptr captures(none) writeonly dereferenceable(4) %p, i1 noundef %c) nofree nosync nounwind willreturn norecurse memory(argmem: write) {
  store i32 0, ptr %p, align 1
  br i1 %c, label %done, label %done
done:
  ret i1 %c
}

define noalias noundef nonnull ptr @may_go(ptr captures(none) nofree writeonly noundef nonnull %p) {
  store i32 0, ptr %p, align 1
  call void @unknown()
  %m = call ptr @malloc(i64 8)
  store i8 0, ptr %m
  ret ptr %m
}
