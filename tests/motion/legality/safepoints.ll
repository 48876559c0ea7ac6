; A safepoint updates only the pointers that are values of their own.
%pair = type { ptr addrspace(1), i32 }

@count = global i32 0

declare void @llvm.gcroot(ptr, ptr)
declare void @collect() nounwind willreturn nosync memory(none)

; A before R: safepoint
; B before R: yes
; C before R: yes
; K before A: safepoint
define void @unpacked(%pair %pair, { i32, i32 } %numbers, ptr addrspace(1) %p) gc "statepoint-example" {
  %a = extractvalue %pair %pair, 0 ; <A>
  %b = extractvalue { i32, i32 } %numbers, 0 ; <B>
  %c = getelementptr i8, ptr addrspace(1) %p, i64 8 ; <C>
  call void @collect() ; <K>
  ret void ; <R>
}

; A before K: safepoint
; B before K: yes
; C before K: safepoint
define void @stored(ptr addrspace(1) %p, ptr noalias %from) gc "statepoint-example" {
  %slot = alloca ptr addrspace(1)
  %count = alloca i32
  %copy = alloca ptr addrspace(1)
  call void @collect() ; <K>
  store ptr addrspace(1) %p, ptr %slot ; <A>
  store i32 0, ptr %count ; <B>
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %from, i64 8, i1 false) ; <C>
  ret void
}

; A before E: safepoint
; B before E: yes
define void @polled(ptr addrspace(1) %p, i1 %again) gc "statepoint-example" {
  br label %loop ; <E>
loop:
  %a = insertvalue %pair poison, ptr addrspace(1) %p, 0 ; <A>
  %b = getelementptr i8, ptr addrspace(1) %p, i64 8 ; <B>
  br i1 %again, label %loop, label %out
out:
  ret void
}

; A before R: yes
define void @no_collector(%pair %pair) {
  %a = extractvalue %pair %pair, 0 ; <A>
  call void @collect()
  ret void ; <R>
}

; A before R: safepoint
; B before R: yes
; C before R: safepoint
; D before R: yes
define void @by_address(ptr addrspace(1) %p, ptr addrspace(1) %q) gc "statepoint-example" {
  %raw = addrspacecast ptr addrspace(1) %p to ptr
  %a = load i32, ptr %raw ; <A>
  %b = load i32, ptr @count ; <B>
  %c = icmp ult ptr addrspace(1) %p, %q ; <C>
  %d = icmp eq ptr addrspace(1) %p, %q ; <D>
  call void @collect()
  ret void ; <R>
}

; A before R: safepoint
; B before R: yes
define void @rooted(ptr %p) gc "shadow-stack" {
  %root = alloca ptr
  %count = alloca i32
  call void @llvm.gcroot(ptr %root, ptr null)
  store ptr %p, ptr %root ; <A>
  store i32 0, ptr %count ; <B>
  call void @collect()
  ret void ; <R>
}
