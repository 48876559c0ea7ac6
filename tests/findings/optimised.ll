; Passes leave undefined behaviour on paths that never run. What runs on every call is still reported.
declare noalias ptr @malloc(i64)
declare void @free(ptr)
declare double @ldexp(double, i32 signext)

define double @made_by_a_pass(i32 %n) local_unnamed_addr {
  %v = tail call double @ldexp(double 1.0, i32 %n)
  ret double %v
}

define noalias ptr @unrolled(i64 %n) local_unnamed_addr {
entry:
  %p = tail call ptr @malloc(i64 8)
  %none = icmp eq ptr %p, null
  br i1 %none, label %out, label %first
first:
  %past = getelementptr inbounds i8, ptr %p, i64 8
  store i8 0, ptr %past ; out-of-bounds: at offset 8
  %more = icmp ugt i64 %n, 2
  br i1 %more, label %remainder, label %out
remainder:
  %further = getelementptr inbounds i8, ptr %p, i64 12
  store i32 0, ptr %further
  store i32 0, ptr null
  br i1 poison, label %out, label %out
out:
  ret ptr %p
}

define i32 @lifetimes_still_count(ptr %p, i1 %c) local_unnamed_addr {
entry:
  br i1 %c, label %drop, label %out
drop:
  tail call void @free(ptr %p)
  br label %out
out:
  %v = load i32, ptr %p ; use-after-free: on the path shown
  ret i32 %v
}
