; Accesses that are easy to overlook, and one that proves nothing.
declare void @llvm.experimental.vector.histogram.add.v2p0.i32(<2 x ptr>, i32, <2 x i1>)

; MOVE @lanes B A no -- the vector holds the argument memory
define i32 @lanes(ptr %p, <2 x i1> %mask) {
  %all = getelementptr i32, ptr %p, <2 x i64> <i64 0, i64 1>
  call void @llvm.experimental.vector.histogram.add.v2p0.i32(<2 x ptr> %all, i32 1, <2 x i1> %mask) ; <A>
  %v = load i32, ptr %p ; <B>
  ret i32 %v
}

define void @idle(ptr writable dereferenceable(4) %p) {
  ret void
}

; MOVE @handed B A no -- `writable` lets the callee store, and so counts as a write
define void @handed(ptr %p) {
  %seen = load i32, ptr %p ; <A>
  call void @idle(ptr %p) ; <B>
  ret void
}

; MOVE @device B A no -- a volatile load may use an address that is no memory
define void @device(ptr %p, i1 noundef %is_memory) {
entry:
  %first = load volatile i32, ptr %p
  br i1 %is_memory, label %work, label %out ; <A>
work:
  %second = load i32, ptr %p ; <B>
  br label %out
out:
  ret void
}
