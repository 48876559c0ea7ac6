; Before LLVM 22 a lifetime marker could be on any pointer. Once that is an alloca, the slot is dead until its start.
; Model-labelled from the LangRef of LLVM 14.
target datalayout = "e-i64:64-n8:16:32:64-S128"

declare i8* @malloc(i64)
declare void @llvm.lifetime.start.p0i8(i64, i8*)

define void @scratch(i8* %p) {
  %own = alloca i8
  call void @llvm.lifetime.start.p0i8(i64 1, i8* %own)
  store i8 1, i8* %p
  ret void
}

define void @mark(i8* %p) {
  call void @llvm.lifetime.start.p0i8(i64 1, i8* %p)
  ret void
}

; HEAP @unmarked %m yes -- the callee marks only its own slot
define void @unmarked() {
  %m = call i8* @malloc(i64 1)
  call void @scratch(i8* %m)
  ret void
}

; HEAP @marked %m no -- once inlined, the marker would be on the slot
define void @marked() {
  %m = call i8* @malloc(i64 1)
  call void @mark(i8* %m)
  ret void
}

; HEAP @hidden %m no -- a marker that never runs counts too
define void @hidden(i1 %c) {
  %m = call i8* @malloc(i64 1)
  br i1 false, label %never, label %done
never:
  %either = select i1 %c, i8* %m, i8* null
  call void @llvm.lifetime.start.p0i8(i64 1, i8* %either)
  br label %done
done:
  ret void
}
