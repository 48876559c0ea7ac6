; `llc` prints a comdat's name bare, even that of a private global.
; RENAME $group "1a" WARNS cannot read the name
; RENAME @keyed "1a" WARNS cannot read the name
; RENAME @alone "1a" QUIET @"1a" = private
; RENAME @alone cst8 QUIET @cst8 = private
; RENAME $group a1 QUIET $a1 = comdat
$group = comdat any
$keyed = comdat any

@member = linkonce_odr global i32 1, comdat($group)
@keyed = private global i32 2, comdat
@alone = private global i32 3
