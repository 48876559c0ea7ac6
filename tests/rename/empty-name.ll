; RENAME @0 head GIVES @"" = private | @1 = private constant i8 30 | load i8, ptr @1 | @user = global ptr @0
; RENAME @"" middle REFUSED is no name
@0 = private constant i8 10
@"" = private constant i8 20
@2 = private constant i8 30

define i8 @last() {
  %v = load i8, ptr @2
  ret i8 %v
}

@user = global ptr @1
