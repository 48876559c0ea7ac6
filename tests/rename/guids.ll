; RENAME @listed x REFUSED a GUID
; RENAME @profiled x REFUSED a GUID
; RENAME @local x REFUSED a GUID
; RENAME @f elsewhere REFUSED a GUID
; RENAME @f x GIVES define void @x(
source_filename = "a.c"
declare void @listed()
declare void @profiled()

define internal void @local() {
  ret void
}

define void @f(ptr %p) {
  call void %p(), !prof !0
  ret void
}

!0 = !{!"VP", i32 0, i64 9, i64 -2869096217180343502, i64 5, i64 -8436167952830062855, i64 4}
^0 = gv: (guid: 4286158117494184168)
^1 = gv: (guid: 1276925723407510161)
