; A callee measures the way from its own slot to the caller's. Once that is dead, the two may share an address.
define i64 @distance(ptr %p) {
  %own = alloca i64
  %here = ptrtoint ptr %own to i64
  %there = ptrtoint ptr %p to i64
  %d = sub i64 %here, %there
  ret i64 %d
}

define i64 @address(ptr %p) {
  %there = ptrtoint ptr %p to i64
  ret i64 %there
}

; MOVE @ended A B no -- after inlining the distance is 0
define i64 @ended() {
  %a = alloca i64
  call void @llvm.lifetime.start.p0(ptr %a)
  %d = call i64 @distance(ptr %a) ; <A>
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i64 %d ; <B>
}

; MOVE @not_started A B no -- the same
define i64 @not_started() {
  %a = alloca i64
  call void @llvm.lifetime.start.p0(ptr %a) ; <B>
  %d = call i64 @distance(ptr %a) ; <A>
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i64 %d
}

; MOVE @restored A B no -- the callee's frame would lie where the slot was
define i64 @restored(i32 %n) {
  %top = call ptr @llvm.stacksave.p0()
  %a = alloca i64, i32 %n
  %d = call i64 @distance(ptr %a) ; <A>
  call void @llvm.stackrestore.p0(ptr %top)
  ret i64 %d ; <B>
}

; MOVE @no_slot A B yes -- the callee has no slot
define i64 @no_slot() {
  %a = alloca i64
  call void @llvm.lifetime.start.p0(ptr %a)
  %d = call i64 @address(ptr %a) ; <A>
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i64 %d ; <B>
}

; MOVE @unseen A B yes -- nothing learns the slot's address
define i64 @unseen() {
  %a = alloca i64
  call void @llvm.lifetime.start.p0(ptr %a)
  %d = call i64 @distance(ptr null) ; <A>
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i64 %d ; <B>
}

; MOVE @not_allocated A B no -- the slot would lie where the callee's frame was
define i64 @not_allocated(i32 %n) {
  %a = alloca i64, i32 %n ; <B>
  %here = call i64 @distance(ptr null) ; <A>
  %there = ptrtoint ptr %a to i64
  %d = sub i64 %here, %there
  ret i64 %d
}

declare void @qsort(ptr, i64, i64, ptr)

; MOVE @called_back A B no -- the comparator may have a slot
define i64 @called_back(ptr %items, ptr %compare) {
  %a = alloca i64
  call void @llvm.lifetime.start.p0(ptr %a)
  %there = ptrtoaddr ptr %a to i64
  call void @qsort(ptr %items, i64 2, i64 4, ptr %compare) ; <A>
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i64 %there ; <B>
}
