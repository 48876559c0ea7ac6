@table = global [64 x i8] zeroinitializer
@far = addrspace(1) global i32 0
@fixed = external global i8, !absolute_symbol !0
@optional = extern_weak global i32

declare extern_weak void @optional_function()
declare void @llvm.assume(i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @keep(ptr) nounwind willreturn
declare void @may_exit()
declare void @abort() noreturn
declare ptr @unknown()
declare void @reads_zero_page(ptr dereferenceable(4)) null_pointer_is_valid

; FACT @function_address ret nonnull yes -- a function has an address
define ptr @function_address() {
  ret ptr @keep
}

; FACT @optional_function_address ret nonnull no -- nothing need define it
define ptr @optional_function_address() {
  ret ptr @optional_function
}

; FACT @absolute ret nonnull no -- the symbol may stand for 0
define ptr @absolute() {
  ret ptr @fixed
}

; FACT @global_elsewhere ret nonnull no -- an object may lie at null there
; FACT @global_elsewhere ret dereferenceable 4 -- and can be loaded all the same
define ptr addrspace(1) @global_elsewhere() {
  ret ptr addrspace(1) @far
}

; FACT @mixed_spaces %near nonnull yes -- the other pointer's space changes nothing for this one
; FACT @mixed_spaces %away nonnull no -- null is an address there
define void @mixed_spaces(ptr %near, ptr addrspace(1) %away) {
  %v = load i32, ptr %near
  store i32 %v, ptr addrspace(1) %away
  ret void
}

; FACT @cast_first %p nonnull no -- null may be cast to a valid address of another space
define i32 @cast_first(ptr %p) {
  %q = addrspacecast ptr %p to ptr addrspace(1)
  %v = load i32, ptr addrspace(1) %q
  ret i32 %v
}

; FACT @cast_back ret nonnull no -- the cast may give null
define ptr @cast_back(ptr addrspace(1) nonnull %p) {
  %q = addrspacecast ptr addrspace(1) %p to ptr
  ret ptr %q
}

; FACT @to_zero_page %p nonnull no -- the callee may load from null
define void @to_zero_page(ptr %p) {
  call void @reads_zero_page(ptr %p)
  ret void
}

; FACT @element %p nonnull yes -- only null is in bounds of null
define i32 @element(ptr %p, i64 %i) {
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  ret i32 %v
}

; FACT @element_wrapping %p nonnull no -- the index may hold the whole address
define i32 @element_wrapping(ptr %p, i64 %i) {
  %at = getelementptr i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  ret i32 %v
}

; FACT @register %p nonnull no -- a device may sit at null
define i32 @register(ptr %p) {
  %v = load volatile i32, ptr %p
  ret i32 %v
}

; FACT @called %f nonnull yes -- calling null is undefined
define void @called(ptr %f) {
  call void %f()
  ret void
}

; FACT @field ret nonnull yes -- from null, the step gives poison
; FACT @field ret noundef no -- and so it may be poison
define ptr @field(ptr noundef %p) {
  %at = getelementptr inbounds i8, ptr %p, i64 8
  ret ptr %at
}

; FACT @first_field ret nonnull no -- a step of nothing leaves null as it is
define ptr @first_field(ptr %p) {
  %at = getelementptr inbounds { i32, i32 }, ptr %p, i64 0, i32 0
  ret ptr %at
}

; FACT @field_of_zero_page ret nonnull no -- an object may end or begin at null
define ptr @field_of_zero_page(ptr nonnull %p) null_pointer_is_valid {
  %at = getelementptr inbounds i8, ptr %p, i64 -8
  ret ptr %at
}

; FACT @no_unsigned_wrap ret nonnull yes -- it only goes up
define ptr @no_unsigned_wrap(ptr nonnull %p, i64 %k) {
  %at = getelementptr nuw i8, ptr %p, i64 %k
  ret ptr %at
}

; FACT @no_signed_wrap ret nonnull no -- it may go down to null exactly
define ptr @no_signed_wrap(ptr nonnull %p, i64 %k) {
  %at = getelementptr nusw i8, ptr %p, i64 %k
  ret ptr %at
}

; FACT @or_default ret nonnull yes -- the edge from the test carries only what is not null
define ptr @or_default(ptr %p) {
entry:
  %none = icmp eq ptr %p, null
  br i1 %none, label %default, label %join
default:
  br label %join
join:
  %r = phi ptr [ %p, %entry ], [ @table, %default ]
  ret ptr %r
}

; FACT @or_default_reversed ret nonnull no -- here that edge carries only null
define ptr @or_default_reversed(ptr %p) {
entry:
  %some = icmp ne ptr %p, null
  br i1 %some, label %default, label %join
default:
  br label %join
join:
  %r = phi ptr [ %p, %entry ], [ @table, %default ]
  ret ptr %r
}

; FACT @chosen ret nonnull yes -- the select takes it only where it is not null
define ptr @chosen(ptr noundef %p) {
  %none = icmp eq ptr %p, null
  %r = select i1 %none, ptr @table, ptr %p
  ret ptr %r
}

; FACT @chosen_undef ret nonnull no -- the two uses of undef may differ
define ptr @chosen_undef(ptr %p) {
  %none = icmp eq ptr %p, null
  %r = select i1 %none, ptr @table, ptr %p
  ret ptr %r
}

; FACT @both_tested ret nonnull yes -- neither half of a false `or` holds
define ptr @both_tested(ptr %p, i1 %bad) {
entry:
  %none = icmp eq ptr null, %p
  %fails = or i1 %none, %bad
  br i1 %fails, label %die, label %ok
die:
  call void @abort()
  unreachable
ok:
  ret ptr %p
}

; FACT @one_tested ret nonnull no -- a false `and` says nothing of its halves
define ptr @one_tested(ptr %p, i1 %bad) {
entry:
  %none = icmp eq ptr %p, null
  %fails = and i1 %none, %bad
  br i1 %fails, label %die, label %ok
die:
  call void @abort()
  unreachable
ok:
  ret ptr %p
}

; FACT @tested_in_a_slot ret nonnull yes -- unoptimised code loads the slot once to test and once to return
define ptr @tested_in_a_slot() {
entry:
  %slot = alloca ptr
  %p = call ptr @unknown()
  store ptr %p, ptr %slot
  %tested = load ptr, ptr %slot
  %some = icmp ne ptr %tested, null
  br i1 %some, label %ok, label %die
die:
  call void @abort()
  unreachable
ok:
  %r = load ptr, ptr %slot
  ret ptr %r
}

; FACT @assumed %p nonnull yes -- the assumption always runs
define void @assumed(ptr %p) {
  %some = icmp ne ptr %p, null
  call void @llvm.assume(i1 %some)
  ret void
}

; FACT @assumed_later %p nonnull no -- the program may have ended by then
; FACT @assumed_later ret nonnull yes -- but not if it returns
define ptr @assumed_later(ptr %p) {
  call void @may_exit()
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ]
  ret ptr %p
}

; FACT @loaded ret nonnull yes -- or poison
; FACT @loaded ret noundef no -- which is not ruled out
define ptr @loaded(ptr %p) {
  %r = load ptr, ptr %p, !nonnull !1
  ret ptr %r
}

; FACT @frozen ret nonnull no -- poison may freeze to null
define ptr @frozen(ptr nonnull %p) {
  %r = freeze ptr %p
  ret ptr %r
}

; FACT @frozen_defined ret nonnull yes -- the freeze changes nothing
define ptr @frozen_defined(ptr noundef nonnull %p) {
  %r = freeze ptr %p
  ret ptr %r
}

; FACT @cut_to_null ret nonnull no -- the cast drops the only bit
define ptr @cut_to_null() {
  ret ptr inttoptr (i128 18446744073709551616 to ptr)
}

; FACT @sentinel ret nonnull yes -- all ones
define ptr @sentinel() {
  ret ptr inttoptr (i64 -1 to ptr)
}

; FACT @ping %p nonnull no -- each would need it only because the other does
define internal void @ping(ptr %p) nounwind willreturn {
  call void @pong(ptr %p)
  ret void
}

define internal void @pong(ptr %p) nounwind willreturn {
  call void @ping(ptr %p)
  ret void
}

define void @serve(ptr %p) {
  call void @ping(ptr %p)
  ret void
}

!0 = !{i64 -1, i64 -1}
!1 = !{}

; FACT @called_after_a_test %p nonnull yes -- its one call stands behind the test
define internal i64 @called_after_a_test(ptr %p) nounwind willreturn memory(none) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}

; FACT @hoistable %p nonnull no -- LLVM may hoist the call above the test
define internal i64 @hoistable(ptr %p) speculatable nounwind willreturn memory(none) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}

define void @tests_first(ptr noundef %p) {
  %null = icmp eq ptr %p, null
  br i1 %null, label %done, label %call
call:
  %a = call i64 @called_after_a_test(ptr %p)
  %b = call i64 @hoistable(ptr %p)
  br label %done
done:
  ret void
}

; FACT @stepped_from_a_slot ret nonnull yes -- no step of 4 in bounds leads to null
define ptr @stepped_from_a_slot(ptr %p) {
  %slot = alloca ptr
  %q = getelementptr i8, ptr %p, i64 -8
  store ptr %q, ptr %slot
  %loaded = load ptr, ptr %slot
  %r = getelementptr inbounds i8, ptr %loaded, i64 4
  ret ptr %r
}

; FACT @indexed_from_a_slot ret nonnull no -- the -8 is no part of the step in bounds, which may be 0
define ptr @indexed_from_a_slot(ptr %p, i1 %c, i64 %i) {
  %slot = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %slot)
  %q = getelementptr i8, ptr %p, i64 -8
  store ptr %q, ptr %slot
  br i1 %c, label %reset, label %read
reset:
  call void @llvm.lifetime.start.p0(ptr %slot)
  br label %read
read:
  %loaded = load ptr, ptr %slot
  %r = getelementptr inbounds i8, ptr %loaded, i64 %i
  ret ptr %r
}

; FACT @test_kept ret nonnull yes -- the slot holds the test
define ptr @test_kept(ptr noundef %p, i1 %again) {
  %slot = alloca i1
  %other = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %slot)
  %set = icmp ne ptr %p, null
  store i1 %set, ptr %slot
  br label %read
read:
  %loaded = load i1, ptr %slot
  %r = select i1 %loaded, ptr %p, ptr %other
  ret ptr %r
}

; FACT @test_forgotten ret nonnull no -- a new life starts with `undef`, which may choose null
define ptr @test_forgotten(ptr noundef %p, i1 %again) {
  %slot = alloca i1
  %other = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %slot)
  %set = icmp ne ptr %p, null
  store i1 %set, ptr %slot
  call void @llvm.lifetime.start.p0(ptr %slot)
  %loaded = load i1, ptr %slot
  %r = select i1 %loaded, ptr %p, ptr %other
  ret ptr %r
}

; FACT @test_forgotten_on_a_path ret nonnull no -- the same, though the one store dominates the load
define ptr @test_forgotten_on_a_path(ptr noundef %p, i1 %again) {
  %slot = alloca i1
  %other = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %slot)
  %set = icmp ne ptr %p, null
  store i1 %set, ptr %slot
  br i1 %again, label %reset, label %read
reset:
  call void @llvm.lifetime.start.p0(ptr %slot)
  br label %read
read:
  %loaded = load i1, ptr %slot
  %r = select i1 %loaded, ptr %p, ptr %other
  ret ptr %r
}
