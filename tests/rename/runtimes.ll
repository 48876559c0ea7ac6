; RENAME @f g WARNS garbage collector
; RENAME %T struct.ident_t WARNS OpenMP
; RENAME %T pair QUIET %pair =
%T = type { i8 }

declare i32 @__kmpc_global_thread_num(ptr)

define void @f() gc "ocaml" {
  ret void
}
