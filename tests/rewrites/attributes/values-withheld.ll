; Beside `writable` more bytes would be a promise to write, and with MemorySanitizer `noundef` is ABI.
;--- before.ll
declare void @unknown(ptr, i64) nofree nosync

define void @reads_more(ptr writable dereferenceable(4) %p) {
  %v = load i64, ptr %p, align 1
  call void @unknown(ptr %p, i64 %v)
  ret void
}

define i32 @sanitized(ptr %p) sanitize_memory {
  %v = load i64, ptr %p, align 1
  call void @unknown(ptr %p, i64 %v)
  ret i32 0
}
;--- after.ll
declare void @unknown(ptr, i64) nofree nosync

define void @reads_more(ptr writable dereferenceable(4) %p) nofree nosync {
  %v = load i64, ptr %p, align 1
  call void @unknown(ptr %p, i64 %v)
  ret void
}

define i32 @sanitized(ptr nonnull %p) sanitize_memory nofree nosync {
  %v = load i64, ptr %p, align 1
  call void @unknown(ptr %p, i64 %v)
  ret i32 0
}
