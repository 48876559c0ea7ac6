; A callee, or assembly, tells where the stack ends without having a slot. A dynamic alloca moves that end.
target triple = "x86_64-unknown-linux-gnu"

define ptr @frame() {
  %p = call ptr @llvm.frameaddress.p0(i32 0)
  ret ptr %p
}

; MOVE @asks_frame A B no -- its frame lies below the slot
define i1 @asks_frame(i64 %n) {
  %a = alloca i8, i64 %n ; <B>
  %p = call ptr @frame() ; <A>
  %below = icmp ule ptr %p, %a
  ret i1 %below
}

define ptr @return_slot() {
  %p = call ptr @llvm.addressofreturnaddress.p0()
  ret ptr %p
}

; MOVE @asks_return_slot A B no -- the same
define i1 @asks_return_slot(i64 %n) {
  %a = alloca i8, i64 %n ; <B>
  %p = call ptr @return_slot() ; <A>
  %below = icmp ule ptr %p, %a
  ret i1 %below
}

define ptr @end() {
  %p = call ptr @llvm.stackaddress.p0()
  ret ptr %p
}

; MOVE @asks_end A B no -- the same
define i1 @asks_end(i64 %n) {
  %a = alloca i8, i64 %n ; <B>
  %p = call ptr @end() ; <A>
  %below = icmp ule ptr %p, %a
  ret i1 %below
}

define ptr @thread() {
  %p = call ptr @llvm.thread.pointer.p0()
  ret ptr %p
}

; MOVE @asks_thread A B yes -- that address is not on the stack
define i1 @asks_thread(i64 %n) {
  %a = alloca i8, i64 %n ; <B>
  %p = call ptr @thread() ; <A>
  %below = icmp ule ptr %p, %a
  ret i1 %below
}

; MOVE @in_assembly A B no -- the stack pointer would lie below the slot
; MOVE @in_assembly C B yes -- a static slot is there from the start
define i1 @in_assembly(i64 %n) {
  %p = call ptr asm sideeffect "mov %rsp, $0", "=r"() nounwind willreturn ; <B>
  %s = alloca i8 ; <C>
  %a = alloca i8, i64 %n ; <A>
  %below = icmp ule ptr %p, %a
  ret i1 %below
}

; MOVE @restored A B no -- the stack would not be back where it was
define ptr @restored(i64 %n) {
  %top = call ptr @llvm.stacksave.p0()
  %a = alloca i8, i64 %n
  call void @llvm.stackrestore.p0(ptr %top) ; <B>
  %p = call ptr @return_slot() ; <A>
  ret ptr %p
}

; MOVE @turns_static A B no -- in the entry block the slot would be there before the call
define i1 @turns_static() {
  %p = call ptr @frame()
  br label %later ; <B>
later:
  %a = alloca i8, i64 4096 ; <A>
  %below = icmp ule ptr %p, %a
  ret i1 %below
}

; MOVE @stays_dynamic A B yes -- this one is still made where it stands
define i1 @stays_dynamic(i64 %n) {
  %p = call ptr @frame()
  br label %later ; <B>
later:
  %a = alloca i8, i64 %n ; <A>
  %below = icmp ule ptr %p, %a
  ret i1 %below
}

define void @give_up_if(i1 %c) {
  br label %test
test:
  br i1 %c, label %test, label %out
out:
  ret void
}

; MOVE @too_large A B no -- the stack would overflow even where the call does not return
define void @too_large(i1 %c) {
  call void @give_up_if(i1 %c)
  br label %later ; <B>
later:
  %a = alloca [100000000 x i8] ; <A>
  store volatile i8 0, ptr %a
  ret void
}

; MOVE @unnoticed A B yes -- nothing before it can tell
define void @unnoticed() {
  %p = call ptr @thread()
  br label %later ; <B>
later:
  %a = alloca i64 ; <A>
  store volatile ptr %p, ptr %a
  ret void
}
