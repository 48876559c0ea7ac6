; A linker takes quotes out of its options, and finds a C++ function by its plain name.
; RENAME @fallback other REFUSED named metadata
; RENAME @joined other REFUSED named metadata
; RENAME @"?plug@@YAHXZ" other REFUSED named metadata
; RENAME @"?plugs@@YAHXZ" other QUIET @other()
; RENAME @fall other QUIET @other()
; RENAME @fall hook REFUSED named metadata
target triple = "x86_64-pc-windows-msvc"

declare i32 @fallback()
declare i32 @fall()
declare i32 @joined()
declare i32 @"?plug@@YAHXZ"()
declare i32 @"?plugs@@YAHXZ"()

!llvm.linker.options = !{!0, !1, !2}
!0 = !{!"\22/alternatename:hook=fallback\22"}
!1 = !{!"/entry:plug"}
!2 = !{!"/include:joi\22ned\22"}
