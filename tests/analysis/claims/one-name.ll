; One name that stands for several things: `null` in two address spaces, and a slot in two of its lives.
; Model-labelled from the LangRef of LLVM 22.
target triple = "x86_64-unknown-linux-gnu"

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @llvm.lifetime.start.p0(ptr)

; FACT @other_null %p dereferenceable 0 -- that `fs:0` was read says nothing of another space's null
define internal void @other_null(ptr addrspace(1) %p) {
  ret void
}

; FACT @same_pointer %p dereferenceable 8
define internal void @same_pointer(ptr addrspace(257) %p) {
  ret void
}

define void @reads_first(ptr addrspace(257) %q) {
  %self = load i64, ptr addrspace(257) null
  call void @other_null(ptr addrspace(1) null)
  %first = load i64, ptr addrspace(257) %q
  call void @same_pointer(ptr addrspace(257) %q)
  ret void
}

; LOCAL @two_segments %m no -- it stays at `gs:40`, and what is freed comes from `fs:40`
define void @two_segments() {
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr addrspace(256) getelementptr (i8, ptr addrspace(256) null, i64 40)
  %other = load ptr, ptr addrspace(257) getelementptr (i8, ptr addrspace(257) null, i64 40)
  call void @free(ptr %other)
  ret void
}

; LOCAL @one_place %m yes
define void @one_place(ptr addrspace(256) %at) {
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr addrspace(256) %at
  %same = load ptr, ptr addrspace(256) %at
  call void @free(ptr %same)
  ret void
}

; FACT @one_life willreturn yes -- the test meets the counter's poison
define void @one_life() {
  %i = alloca i8
  call void @llvm.lifetime.start.p0(ptr %i)
  store i8 0, ptr %i
  br label %loop
loop:
  %old = load i8, ptr %i
  %new = add nuw i8 %old, 1
  store i8 %new, ptr %i
  %wide = zext i8 %old to i32
  %again = icmp ult i32 %wide, 1000
  br i1 %again, label %loop, label %done
done:
  ret void
}

; FACT @restarted willreturn no -- each turn reads `undef`, which passes the test
define void @restarted() {
  %i = alloca i8
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %i)
  %old = load i8, ptr %i
  %new = add nuw i8 %old, 1
  store i8 %new, ptr %i
  %wide = zext i8 %old to i32
  %again = icmp ult i32 %wide, 1000
  br i1 %again, label %loop, label %done
done:
  ret void
}

; FACT @made_anew willreturn no -- the same
define void @made_anew() {
  br label %loop
loop:
  %i = alloca i8
  %old = load i8, ptr %i
  %new = add nuw i8 %old, 1
  store i8 %new, ptr %i
  %wide = zext i8 %old to i32
  %again = icmp ult i32 %wide, 1000
  br i1 %again, label %loop, label %done
done:
  ret void
}
