; RENAME @apple x REFUSED inline assembly
; RENAME @hidden x REFUSED inline assembly
; RENAME @"\01raw" x REFUSED inline assembly
; RENAME @a$b x REFUSED inline assembly
; RENAME @escaped x REFUSED inline assembly
; RENAME @immediate x REFUSED inline assembly
; RENAME @0 x REFUSED inline assembly
; RENAME $group x REFUSED the module's assembly
; RENAME @memory label REFUSED would be taken to be what is named in inline assembly
; RENAME @memory x GIVES @x = global | ~{memory}
module asm ".section .text.g,\22axG\22,@progbits,group,comdat"
$group = comdat any
@apple = global i8 0, comdat($group)
@hidden = private global i8 0
@"\01raw" = global i8 0
@a$b = global i8 0
@escaped = global i8 0
@immediate = global i8 0
@memory = global i8 0
@0 = global i8 0

define void @f() {
  call void asm sideeffect "label:\0Alea _apple@GOT; lea .Lhidden; lea raw; lea a$$b; lea \65scaped", "~{memory}"()
  call void asm sideeffect alignstack "push $$immediate; lea __unnamed_1", ""()
  ret void
}
