; Allocas that are used when they are gone.
%Node = type { i64, ptr }
@current = global ptr null

declare ptr @malloc(i64)
declare void @unknown(ptr)
declare void @copies(ptr byval(i64))
declare void @ignores(ptr readnone)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)

define i32 @get(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define i1 @is_null(ptr %p) {
  %v = icmp eq ptr %p, null
  ret i1 %v
}

define void @set_current(ptr %p) {
  store ptr %p, ptr @current
  ret void
}

define i32 @get_current() {
  %p = load ptr, ptr @current
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @ended(i1 %c) {
  %a = alloca i32
  %b = alloca i32
  %pointer = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 1, ptr %a
  store ptr %a, ptr %pointer
  call void @llvm.lifetime.end.p0(ptr %a)
  %p = load ptr, ptr %pointer
  %v = load i32, ptr %p ; use-after-lifetime fix: `%a` is read after its lifetime has ended
  call void @llvm.lifetime.start.p0(ptr %b)
  store i32 1, ptr %b
  call void @llvm.lifetime.end.p0(ptr %b)
  %hoisted = load i32, ptr %b
  %frozen = freeze i32 %hoisted
  %w = call i32 @get(ptr %b) ; use-after-lifetime fix: In `@get`
  %sum = add i32 %v, %w
  ret i32 %sum
}

define void @ended_on_one_path(i1 %c) {
  %a = alloca i32
  %b = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  br i1 %c, label %end, label %join
end:
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %b)
  br label %join
join:
  store i32 0, ptr %a ; use-after-lifetime fix: on the path shown
  br i1 %c, label %out, label %alive
alive:
  store i32 0, ptr %b
  br label %out
out:
  ret void
}

define void @not_started() {
  %a = alloca i32
  store i32 0, ptr %a ; use-after-lifetime fix: before its lifetime starts
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @unknown(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

define ptr @returned_on_one_path(i1 %c, ptr %other) {
entry:
  %a = alloca [4 x i32]
  %inside = getelementptr i32, ptr %a, i64 1
  br i1 %c, label %own, label %out
own:
  br label %out
out:
  %p = phi ptr [ %inside, %own ], [ %other, %entry ]
  ret ptr %p ; returns-alloca: `%a` is on the stack
}

define { ptr, i64 } @returned_in_a_pair() {
  %a = alloca i32
  %half = insertvalue { ptr, i64 } poison, ptr %a, 0
  %pair = insertvalue { ptr, i64 } %half, i64 4, 1
  ret { ptr, i64 } %pair ; returns-alloca: gone once the function returns
}

define ptr @returns_its_copy(ptr byval(i64) %copy) {
  ret ptr %copy ; returns-alloca: the function's own copy
}

define ptr @left_in_the_result() {
  %a = alloca i32
  %node = call ptr @malloc(i64 16)
  %at = getelementptr %Node, ptr %node, i32 0, i32 1
  store ptr %a, ptr %at
  ret ptr %node ; dangling-alloca: left in `%node`
}

define void @left_by_a_callee() {
  %a = alloca i32
  call void @set_current(ptr %a)
  ret void ; dangling-alloca: In `@set_current`, it is stored in `@current` here.
}

define void @taken_back_by_a_callee() {
  %a = alloca i32
  call void @set_current(ptr %a)
  call void @set_current(ptr null)
  ret void
}

define void @left_on_one_path(i1 %early) {
  %a = alloca i32
  store ptr %a, ptr @current
  br i1 %early, label %skip, label %tidy
skip:
  ret void ; dangling-alloca: The path goes to `%skip`.
tidy:
  store ptr null, ptr @current
  ret void
}

define void @may_be_taken_back() {
  %a = alloca i32
  store ptr %a, ptr @current
  call void @unknown(ptr null)
  ret void
}

define void @tail_calls() {
  %a = alloca i64
  %b = alloca i64
  store i64 0, ptr %a
  tail call void @copies(ptr byval(i64) %a)
  tail call void @ignores(ptr %a)
  tail call i1 @is_null(ptr %a)
  tail call void @unknown(ptr %b) ; tail-call-alloca fix: is given `%b`
  ret void
}

define i32 @tail_call_by_a_global() {
  %a = alloca i32
  store i32 1, ptr %a
  store ptr %a, ptr @current
  %v = tail call i32 @get_current() ; tail-call-alloca fix: accesses `%a`
  store ptr null, ptr @current
  ret i32 %v
}

define i32 @must_tail(ptr %p) {
  %a = alloca i32
  store i32 1, ptr %a
  %v = musttail call i32 @get(ptr %a) ; tail-call-alloca: In `@get`
  ret i32 %v
}

define void @piles_up(i64 %n) {
  br label %1
1:
  %2 = phi i64 [ 0, %0 ], [ %5, %1 ]
  %3 = alloca i32, align 4 ; alloca-in-loop fix: takes new stack on each turn
  %4 = alloca i8, i64 %n ; alloca-in-loop: The loop goes round here.
  call void @unknown(ptr %3)
  call void @unknown(ptr %4)
  %5 = add i64 %2, 1
  %6 = icmp ult i64 %5, 1000
  br i1 %6, label %1, label %7
7:
  %8 = alloca i32
  ret void
}

define void @gives_it_back(i64 %n) {
entry:
  br label %turn
turn:
  %i = phi i64 [ 0, %entry ], [ %next, %turn ]
  %top = call ptr @llvm.stacksave.p0()
  %a = alloca i8, i64 %n
  call void @unknown(ptr %a)
  call void @llvm.stackrestore.p0(ptr %top)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %turn, label %out
out:
  ret void
}

define void @on_the_first_turn_only(i64 %n) {
entry:
  br label %turn
turn:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %first = icmp eq i64 %i, 0
  br i1 %first, label %take, label %latch
take:
  %a = alloca i32
  call void @unknown(ptr %a)
  br label %latch
latch:
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %turn, label %out
out:
  ret void
}
