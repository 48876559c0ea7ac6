; RENAME @direct x REFUSED which is its name to the linker
; RENAME @"\01_direct" x REFUSED which is its name to the linker
; RENAME @imported x REFUSED `@__imp_imported`
; RENAME @plain raw REFUSED `@"\01raw"`
; RENAME @plain "\01Lstr" REFUSED `@str`
; RENAME @"\01raw" raw GIVES @raw = global
; RENAME @plain _direct2 GIVES @_direct2 = global
@direct = global i8 0
@"\01_direct" = external global i8
@imported = global i8 0
@__imp_imported = external global ptr
@"\01raw" = global i8 0
@str = private global i8 0
@plain = global i8 0
