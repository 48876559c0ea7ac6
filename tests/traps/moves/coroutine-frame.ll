; Once a coroutine is cut up, even a computation depends on its frame and its stack.
%scalable = type { <vscale x 4 x i32> }
@result = global i64 0

declare void @put(ptr)
declare void @release(ptr)
declare void @log()
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

; MOVE @slot A S no -- the slot stays on the stack, so the address would be that from before the suspend
; MOVE @slot B S yes -- no slot is involved
define ptr @slot(ptr %memory, ptr %p) presplitcoroutine {
  %a = alloca i64
  %field = getelementptr i8, ptr %a, i64 4
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %how = call i8 @llvm.coro.suspend(token none, i1 false) ; <S>
  switch i8 %how, label %out [i8 0, label %resumed]
resumed:
  %q = freeze ptr %field ; <A>
  %r = freeze ptr %p ; <B>
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @put(ptr %q)
  call void @llvm.lifetime.end.p0(ptr %a)
  br label %out
out:
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret ptr %handle
}

; MOVE @freed A C no -- the operand would be read from a frame that is gone
; MOVE @freed A B yes -- the frame is still there
define i64 @freed(ptr %memory, i64 %n) presplitcoroutine {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %how = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %how, label %out [i8 1, label %destroyed]
destroyed:
  %frame = call ptr @llvm.coro.free(token %id, ptr %handle)
  %k = add i64 %n, 1 ; <A>
  %owned = icmp ne ptr %frame, null
  br i1 %owned, label %free, label %after ; <B>
free:
  call void @release(ptr %frame)
  br label %after
after:
  br label %out ; <C>
out:
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret i64 0
}

; MOVE @freed_by_handle A C no -- the same, without `coro.free`
; MOVE @freed_by_handle A B no -- that call may have the frame from elsewhere
define i64 @freed_by_handle(ptr %memory, i64 %n) presplitcoroutine {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %how = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %how, label %out [i8 1, label %destroyed]
destroyed:
  %k = add i64 %n, 1 ; <A>
  call void @log()
  call void @release(ptr %handle) ; <B>
  br label %out ; <C>
out:
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret i64 0
}

; MOVE @copied A S no -- after the suspend the parameter is a copy in the frame, and the caller's stack is gone
; MOVE @copied B S yes -- that one is no copy
define ptr @copied(ptr %memory, ptr byval(i64) %copy, ptr %p) presplitcoroutine {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %how = call i8 @llvm.coro.suspend(token none, i1 false) ; <S>
  switch i8 %how, label %out [i8 0, label %resumed]
resumed:
  %a = freeze ptr %copy ; <A>
  %b = freeze ptr %p ; <B>
  call void @put(ptr %a)
  call void @put(ptr %b)
  %frame = call ptr @llvm.coro.free(token %id, ptr %handle)
  br label %out
out:
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret ptr %handle
}

; MOVE @used_late A S no -- the result would be read back from a frame that is gone
; MOVE @used_late B S yes -- this one is used while the frame is there
define void @used_late(ptr %memory, i64 %n, ptr %out) presplitcoroutine {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %how = call i8 @llvm.coro.suspend(token none, i1 false) ; <S>
  switch i8 %how, label %end [i8 0, label %resumed]
resumed:
  %late = mul i64 %n, 2 ; <A>
  %early = mul i64 %n, 3 ; <B>
  store i64 %early, ptr %out
  %frame = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @release(ptr %frame)
  br label %after
after:
  store i64 %late, ptr @result
  br label %end
end:
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret void
}

; MOVE @carried A S no -- a frame cannot hold a scalable vector
; MOVE @carried B S no -- nor one in a struct
; MOVE @carried C S no -- nor a pointer that may be a target's reference, or a collector's
; MOVE @carried D S no -- the address would be that of the block's copy in the ramp
; MOVE @carried E S yes -- a vector of fixed size
; MOVE @carried F S no -- its field would need more alignment than the frame's memory has
; MOVE @carried G S no -- another thread may resume the coroutine
define void @carried(ptr %memory, i32 %n, ptr addrspace(10) %reference) presplitcoroutine {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %how = call i8 @llvm.coro.suspend(token none, i1 false) ; <S>
  switch i8 %how, label %end [i8 0, label %resumed]
resumed:
  %a = insertelement <vscale x 4 x i32> poison, i32 %n, i32 0 ; <A>
  %b = freeze %scalable poison ; <B>
  %c = freeze ptr addrspace(10) %reference ; <C>
  %d = freeze ptr blockaddress(@carried, %target) ; <D>
  %e = insertelement <4 x i32> poison, i32 %n, i32 0 ; <E>
  %f = insertelement <8 x i32> poison, i32 %n, i32 0 ; <F>
  %g = call i32 @llvm.nvvm.read.ptx.sreg.tid.x() ; <G>
  indirectbr ptr %d, [label %target]
target:
  br label %end
end:
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret void
}

; MOVE @unused A T no -- even on another path, the operand would have to be kept in the frame
define void @unused(ptr %memory, <vscale x 4 x i32> %lanes, i1 %ready) presplitcoroutine {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  br i1 %ready, label %now, label %later
now:
  %lane = extractelement <vscale x 4 x i32> %lanes, i32 1 ; <A>
  br label %end
later:
  %how = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %how, label %end [i8 0, label %resumed]
resumed:
  br label %end ; <T>
end:
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret void
}

; MOVE @less_aligned A S no -- `coro.id` promises only 8 bytes
; MOVE @less_aligned B S yes -- which is enough for this one
define void @less_aligned(ptr %memory, i32 %n) presplitcoroutine {
  %id = call token @llvm.coro.id(i32 8, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %how = call i8 @llvm.coro.suspend(token none, i1 false) ; <S>
  switch i8 %how, label %end [i8 0, label %resumed]
resumed:
  %a = insertelement <4 x i32> poison, i32 %n, i32 0 ; <A>
  %b = insertelement <2 x i32> poison, i32 %n, i32 0 ; <B>
  br label %end
end:
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret void
}

; MOVE @pooled A B yes -- `coro.free` is still to come, so the frame is there
; MOVE @pooled C D no -- the frame is wiped
; MOVE @pooled E F no -- a store puts it on a free list
; MOVE @pooled G S no -- the result would be read back after both
define void @pooled(ptr %memory, i64 %n, ptr %next) presplitcoroutine {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %how = call i8 @llvm.coro.suspend(token none, i1 false) ; <S>
  switch i8 %how, label %end [i8 1, label %destroyed]
destroyed:
  %g = add i64 %n, 4 ; <G>
  %a = add i64 %n, 1 ; <A>
  call void @log()
  %b = add i64 %n, 5 ; <B>
  %frame = call ptr @llvm.coro.free(token %id, ptr %handle)
  %c = add i64 %n, 2 ; <C>
  call void @llvm.memset.p0.i64(ptr %frame, i8 0, i64 32, i1 false)
  br label %wiped ; <D>
wiped:
  %e = add i64 %n, 3 ; <E>
  store ptr %next, ptr %frame
  br label %after ; <F>
after:
  store i64 %g, ptr @result
  br label %end
end:
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret void
}

; MOVE @unwinds A B yes -- either way on needs the frame
define void @unwinds(ptr %memory, i64 %n) presplitcoroutine personality ptr @log {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %a = add i64 %n, 1 ; <A>
  call void @log()
  invoke void @log() to label %wait unwind label %failed ; <B>
wait:
  %how = call i8 @llvm.coro.suspend(token none, i1 false)
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret void
failed:
  %thrown = landingpad { ptr, i32 } cleanup
  call void @llvm.coro.end(ptr %handle, i1 true, token none)
  resume { ptr, i32 } %thrown
}

; MOVE @reloaded A S no -- it is the slot's address still, and the only use that keeps the slot in the frame
; MOVE @reloaded B S yes -- a number from the slot
define void @reloaded(ptr %memory) presplitcoroutine {
  %slot = alloca i32
  %holder = alloca ptr
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  store i32 42, ptr %slot
  store ptr %slot, ptr %holder
  %address = load ptr, ptr %holder
  %number = load i32, ptr %slot
  %how = call i8 @llvm.coro.suspend(token none, i1 false) ; <S>
  switch i8 %how, label %end [i8 0, label %resumed]
resumed:
  %a = freeze ptr %address ; <A>
  %b = freeze i32 %number ; <B>
  %v = load i32, ptr %a
  br label %end
end:
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret void
}
