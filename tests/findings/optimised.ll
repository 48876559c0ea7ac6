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

; Only the owner knows that the first of two releases is not the last.
define i32 @released_atomically(ptr %p) local_unnamed_addr {
entry:
  %was = atomicrmw sub ptr %p, i32 1 acq_rel
  %last = icmp eq i32 %was, 1
  br i1 %last, label %drop, label %out
drop:
  tail call void @free(ptr %p)
  br label %out
out:
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @next_use_copied_after_the_free(ptr %p) local_unnamed_addr {
entry:
  %count = load i32, ptr %p
  %last = icmp eq i32 %count, 1
  br i1 %last, label %drop, label %out
drop:
  tail call void @free(ptr %p)
  %again = load i32, ptr %p
  ret i32 %again
out:
  ret i32 %count
}

define i32 @freed_after_a_null_test(ptr %holder) local_unnamed_addr {
entry:
  %p = load ptr, ptr %holder
  %none = icmp eq ptr %p, null
  br i1 %none, label %out, label %drop
drop:
  tail call void @free(ptr %p)
  %v = load i32, ptr %p ; use-after-free
  ret i32 %v
out:
  ret i32 0
}

declare void @_ZN4core9panicking5panic17h0123456789abcdefE() noreturn
declare void @raise_an_error() noreturn
declare i32 @personality(...)

define void @assertion_of_rust(i1 %c) local_unnamed_addr personality ptr @personality {
entry:
  %p = tail call ptr @malloc(i64 8)
  br i1 %c, label %fail, label %out
fail:
  invoke void @_ZN4core9panicking5panic17h0123456789abcdefE() to label %never unwind label %pad
never:
  unreachable
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
out:
  tail call void @free(ptr %p)
  ret void
}

define void @any_other_throw(i1 %c) local_unnamed_addr personality ptr @personality {
entry:
  %p = tail call ptr @malloc(i64 8) ; leak-on-path fix
  br i1 %c, label %fail, label %out
fail:
  invoke void @raise_an_error() to label %never unwind label %pad
never:
  unreachable
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
out:
  tail call void @free(ptr %p)
  ret void
}
