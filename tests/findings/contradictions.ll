; Bodies that contradict their own text.
@sink = global ptr null
@bytes = global [16 x i8] zeroinitializer, align 4
@outside = external global i32, align 4

declare void @free(ptr)
declare void @show(ptr)

define void @keeps(ptr captures(none) %p) {
  store ptr %p, ptr @sink ; captures-contradicted fix
  ret void
}

define void @takes_back(ptr captures(none) %p) {
  store ptr %p, ptr @sink
  store ptr null, ptr @sink
  ret void
}

define void @frees(ptr %p) nofree {
  call void @free(ptr %p) ; nofree-contradicted fix
  ret void
}

define void @frees_another(ptr nofree %p, ptr %q) {
  call void @free(ptr %q)
  ret void
}

define void @too_aligned() {
  %a = alloca [4 x i32], align 4
  store i32 0, ptr %a, align 16 ; over-aligned-access fix
  store i32 0, ptr %a, align 4
  store i32 0, ptr getelementptr (i8, ptr @bytes, i64 2), align 4 ; over-aligned-access fix
  store i32 0, ptr @outside, align 8
  ret void
}

define void @may_have_tested() {
  %a = alloca [4 x i32], align 4
  call void @show(ptr %a)
  store i32 0, ptr %a, align 16
  ret void
}

define ptr @stack(i1 %c, ptr %heap) {
entry:
  %a = alloca i32
  %either = select i1 %c, ptr %a, ptr %heap
  call void @free(ptr %either)
  br i1 %c, label %bad, label %fine
bad:
  call void @free(ptr %a) ; free-of-stack fix
  ret ptr %a ; returns-alloca
fine:
  br i1 true, label %out, label %dead
dead:
  ret ptr %a
out:
  ret ptr %either
}

define void @keeps_the_address(ptr captures(address) %p) {
  store ptr %p, ptr @sink
  ret void
}
