; LLVM 22 takes `dereferenceable` to hold for good. Written on either pointer, it lets the loads rise out of their
; guards, to where the block is unmapped.
; FACT @drain %p dereferenceable 4 -- it holds at the entry
; FACT @fresh ret dereferenceable 67108864 -- and at the return
target triple = "x86_64-unknown-linux-gnu"

@never = global i1 false
@sink = global i32 0

declare noalias ptr @malloc(i64)
declare void @free(ptr)
declare void @abort() noreturn

define ptr @fresh() noinline {
entry:
  %m = call ptr @malloc(i64 67108864)
  %failed = icmp eq ptr %m, null
  br i1 %failed, label %die, label %ok
die:
  call void @abort()
  unreachable
ok:
  store i32 0, ptr %m, align 1
  ret ptr %m
}

define i32 @drain(ptr %p, i1 %again) noinline {
entry:
  %first = load i32, ptr %p, align 1
  call void @free(ptr %p)
  br i1 %again, label %read, label %done
read:
  %second = load i32, ptr %p, align 1
  br label %done
done:
  %r = phi i32 [ %first, %entry ], [ %second, %read ]
  %seen = phi i32 [ 7, %entry ], [ %second, %read ]
  store volatile i32 %seen, ptr @sink
  ret i32 %r
}

define i32 @main() {
entry:
  %again = load volatile i1, ptr @never
  %p = call ptr @fresh()
  %first = call i32 @drain(ptr %p, i1 %again)
  br i1 %again, label %read, label %done
read:
  %second = load i32, ptr %p, align 1
  br label %done
done:
  %r = phi i32 [ %first, %entry ], [ %second, %read ]
  %seen = phi i32 [ 7, %entry ], [ %second, %read ]
  store volatile i32 %seen, ptr @sink
  ret i32 %r
}
