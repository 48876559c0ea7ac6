; Two globals of the module are one symbol of the object file.
target triple = "x86_64-unknown-linux-gnu"

module asm ".set set, plain"
module asm ".text"
module asm ".set available, plain"
module asm ".macro same n"
module asm ".set built.\5Cn, plain"
module asm ".endm"
module asm "same one"

@x = global i32 0
@"\01x" = external global i32
@"v@@V1" = global i32 0
@v = external global i32
@plain = global i32 0
@set = external global i32
@available = available_externally global i32 0
@built.one = external global i32
@"?w@@3HA" = external global i32

define void @write() {
  store i32 1, ptr @"\01x"
  ret void
}

; MOVE @unmangled A B no -- ELF adds no prefix
define i32 @unmangled() {
  %v = load i32, ptr @x ; <A>
  store i32 1, ptr @"\01x"
  ret i32 %v ; <B>
}

; MOVE @in_a_callee A B no -- the same
define i32 @in_a_callee() {
  %v = load i32, ptr @x ; <A>
  call void @write()
  ret i32 %v ; <B>
}

; MOVE @versioned A B no -- `v` binds to its default version
define i32 @versioned() {
  %v = load i32, ptr @v ; <A>
  store i32 1, ptr @"v@@V1"
  ret i32 %v ; <B>
}

; MOVE @assembled A B no -- the assembly makes them one
define i32 @assembled() {
  %v = load i32, ptr @plain ; <A>
  store i32 1, ptr @set
  ret i32 %v ; <B>
}

; MOVE @not_emitted A B no -- to the assembler this definition is a declaration
define i32 @not_emitted() {
  %v = load i32, ptr @plain ; <A>
  store i32 1, ptr @available
  ret i32 %v ; <B>
}

; MOVE @by_a_macro A B no -- the name stands nowhere in the assembly
define i32 @by_a_macro() {
  %v = load i32, ptr @plain ; <A>
  store i32 1, ptr @built.one
  ret i32 %v ; <B>
}

; MOVE @declared A B yes -- the assembly does not name `v`
define i32 @declared() {
  %v = load i32, ptr @plain ; <A>
  store i32 1, ptr @v
  ret i32 %v ; <B>
}

; MOVE @microsoft A B yes -- this is no version
define i32 @microsoft() {
  %v = load i32, ptr @x ; <A>
  store i32 1, ptr @"?w@@3HA"
  ret i32 %v ; <B>
}
