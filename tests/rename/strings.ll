; RENAME @zeroed cleared GIVES "alloc-variant-zeroed"="cleared"
; RENAME @probe x REFUSED the attribute `"probe-stack"`
; RENAME @wide x REFUSED "vector-function-abi-variant"
; RENAME @narrow x REFUSED "vector-function-abi-variant"
; RENAME @f row GIVES @row()
; RENAME @all x GIVES "frame-pointer"="all"
; RENAME @kept x REFUSED named metadata
; RENAME @versioned x REFUSED named metadata
; RENAME @escaped x REFUSED named metadata
; RENAME @related x REFUSED an intrinsic's metadata
; RENAME @exported x REFUSED a linker directive
; RENAME @plugin x REFUSED may look it up
; RENAME @described x GIVES !{!"described"}
; RENAME @described other REFUSED named metadata
; RENAME @Level x GIVES !"PIC Level"
@name = constant [7 x i8] c"plugin\00"
@directive = constant [17 x i8] c" /export:exported", section ".drectve"
declare ptr @dlsym(ptr, ptr)
declare ptr @allocate(i64) "alloc-family"="pool" "alloc-variant-zeroed"="zeroed"
declare ptr @zeroed(i64) allockind("alloc,zeroed") "alloc-family"="pool"
declare void @probe()
declare <2 x float> @wide(<2 x float>)
declare void @all()
declare void @kept()
declare void @escaped()
declare void @versioned()
declare void @related()
declare void @exported()
declare void @plugin()
declare void @described()
declare void @Level()
declare float @narrow(float) "vector-function-abi-variant"="_ZGV_LLVM_N2v_narrow(wide)"

define void @f() #0 {
  call void @llvm.reloc.none(metadata !"related"), !annotation !2
  ret void
}

declare void @llvm.reloc.none(metadata)
attributes #0 = { "probe-stack"="probe" "frame-pointer"="all" }
!llvm.linker.options = !{!0}
!symvers = !{!1}
!llvm.module.flags = !{!3}
!0 = !{!"/include:_kept", !"/include:\65scaped"}
!1 = !{!"versioned", !"other"}
!2 = !{!"described"}
!3 = !{i32 8, !"PIC Level", i32 2}
