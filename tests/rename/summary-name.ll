; RENAME @counter total GIVES gv: (name: "total"
; RENAME @counter a"b GIVES gv: (name: "a\22b"
; RENAME ^0 5 GIVES ^5 = module | (module: ^5,
; RENAME ^1 5 REFUSED crashes on a gap
source_filename = "tally.c"

@counter = global i32 0

^0 = module: (path: "tally.o", hash: (0, 0, 0, 0, 0))
^1 = gv: (name: "counter", summaries: (variable: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 0, canAutoHide: 0), varFlags: (readonly: 1, writeonly: 1, constant: 0))))
