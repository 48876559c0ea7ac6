; Pointers travel in a named vector, and come back as a named result.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%Ref = type ptr
%Refs = type <2 x %Ref>

declare void @llvm.masked.scatter.v2i32.v2p0(<2 x i32>, %Refs, <2 x i1>)

; FACT @same %p captures ret: address, provenance -- it is returned
define %Ref @same(%Ref %p) {
  ret %Ref %p
}

define void @set(%Refs %r) noinline {
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> zeroinitializer, %Refs %r, <2 x i1> splat (i1 true))
  ret void
}

define i32 @main() {
  %x = alloca i32
  store i32 1, ptr %x
  %both = getelementptr i8, ptr %x, <2 x i64> zeroinitializer
  call void @set(%Refs %both)
  %v = load i32, ptr %x
  ret i32 %v
}
