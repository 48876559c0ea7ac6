; RENAME @helper func_retval0 WARNS PTX has names
; RENAME @helper result QUIET @result(
; RENAME @kernel kernel.new REFUSED In PTX
; RENAME @kernel kernel_new GIVES @kernel_new()
; RENAME @helper helper.new GIVES @helper.new()
target triple = "nvptx64-nvidia-cuda"

define void @kernel() {
  ret void
}

define internal void @helper() {
  ret void
}
