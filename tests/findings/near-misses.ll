; Correct code that comes close to a warning about null, a divisor, an index or a free.

declare ptr @malloc(i64)
declare void @free(ptr)
declare i64 @strlen(ptr)
declare ptr @strcpy(ptr, ptr)
declare void @use(ptr)

define void @small_buffer(i64 %n) {
entry:
  %buffer = alloca [16 x i8]
  %large = icmp ugt i64 %n, 16
  br i1 %large, label %heap, label %work
heap:
  %block = call ptr @malloc(i64 %n)
  br label %work
work:
  %p = phi ptr [ %buffer, %entry ], [ %block, %heap ]
  call void @use(ptr %p)
  %moved = icmp ne ptr %p, %buffer
  br i1 %moved, label %release, label %done
release:
  call void @free(ptr %p)
  br label %done
done:
  ret void
}

; Callers may pass %wanted only with %given.
define void @two_flags(i1 %given, i1 %wanted, ptr %x) {
entry:
  br i1 %given, label %set, label %test
set:
  br label %test
test:
  %p = phi ptr [ null, %entry ], [ %x, %set ]
  br i1 %wanted, label %write, label %done
write:
  store i32 0, ptr %p
  br label %done
done:
  ret void
}

; It is null only after fewer turns than the loop has.
define void @trailing(ptr %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %previous = phi ptr [ null, %entry ], [ %current, %loop ]
  %current = phi ptr [ null, %entry ], [ %x, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 9
  br i1 %more, label %loop, label %done
done:
  store i32 0, ptr %previous
  ret void
}

define void @leaves_early() {
entry:
  %a = alloca [1000 x i8]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %full = icmp eq i64 %i, 1000
  br i1 %full, label %done, label %body
body:
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 0, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 2000
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptr @shortened(ptr %s) {
  %n = call i64 @strlen(ptr %s)
  %p = call ptr @malloc(i64 %n)
  store i8 0, ptr %s
  call ptr @strcpy(ptr %p, ptr %s)
  ret ptr %p
}

define void @tied_tests(i32 %n) {
entry:
  %buffer = alloca [16 x i8]
  %bytes = mul nuw i32 %n, 4
  %large = icmp ugt i32 %bytes, 16
  br i1 %large, label %heap, label %work
heap:
  %block = call ptr @malloc(i64 4096)
  br label %work
work:
  %p = phi ptr [ %buffer, %entry ], [ %block, %heap ]
  call void @use(ptr %p)
  %many = icmp ugt i32 %n, 4
  br i1 %many, label %release, label %done
release:
  call void @free(ptr %p)
  br label %done
done:
  ret void
}

declare void @panic()

define void @checked(ptr %p, i64 %index, i32 %divisor) {
entry:
  %outside = icmp uge i64 %index, 4
  %zero = icmp eq i32 %divisor, 0
  %bad = or i1 %outside, %zero
  br i1 %bad, label %fail, label %go
fail:
  call void @panic()
  br label %go
go:
  %share = sdiv i32 100, %divisor
  %at = getelementptr i32, ptr %p, i64 %index
  store i32 %share, ptr %at
  ret void
}

define void @fails_the_check() {
  %a = alloca [4 x i32]
  call void @checked(ptr %a, i64 4, i32 1)
  call void @checked(ptr %a, i64 0, i32 0)
  ret void
}

define i32 @cast_to_a_base(ptr %derived) {
entry:
  %none = icmp eq ptr %derived, null
  br i1 %none, label %done, label %adjust
adjust:
  %inner = getelementptr inbounds i8, ptr %derived, i64 8
  br label %done
done:
  %base = phi ptr [ null, %entry ], [ %inner, %adjust ]
  %v = load i32, ptr %base
  ret i32 %v
}

; A value of no bytes is never accessed, and never undefined.
@unit = constant {} zeroinitializer

define noundef {} @unit_values(ptr readonly %p, ptr %q) {
  %slot = alloca {}
  store {} zeroinitializer, ptr %slot
  %own = load {}, ptr %slot
  %none = load [0 x i32], ptr null
  store {} %own, ptr @unit
  store {} %own, ptr %p
  call void @free(ptr %q)
  %gone = load {}, ptr %q
  ret {} undef
}

define i32 @rotate_by_nothing(i32 %x, i1 %whole) {
  %low = lshr i32 %x, 32
  %both = or i32 %x, %low
  %result = select i1 %whole, i32 %x, i32 %both
  ret i32 %result
}

define i32 @guarded_shift(i32 %x) {
entry:
  %shifted = shl i32 %x, 32
  %wide = icmp uge i32 32, 32
  br i1 %wide, label %done, label %narrow
narrow:
  br label %done
done:
  %result = phi i32 [ 0, %entry ], [ %shifted, %narrow ]
  ret i32 %result
}

; Null is based on nothing, and a free of it frees nothing.
define noalias ptr @copy_unless_null(ptr captures(address_is_null) nofree %p) {
entry:
  %none = icmp eq ptr %p, null
  br i1 %none, label %same, label %copy
same:
  call void @free(ptr %p)
  ret ptr %p
copy:
  %new = call ptr @malloc(i64 8)
  ret ptr %new
}

define ptr @merged_null(ptr captures(address_is_null) %p) {
entry:
  %none = icmp eq ptr %p, null
  br i1 %none, label %done, label %other
other:
  br label %done
done:
  %result = phi ptr [ %p, %entry ], [ @unit, %other ]
  ret ptr %result
}

define void @null_by_its_other_name() {
entry:
  %p = call ptr @malloc(i64 4)
  %failed = icmp eq ptr %p, zeroinitializer
  br i1 %failed, label %done, label %release
release:
  call void @free(ptr %p)
  br label %done
done:
  ret void
}
