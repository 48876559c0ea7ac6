; RENAME @g %0 first GIVES declare void @g(i32 %first, i32 %0)
; RENAME %0 pair GIVES %1 = type { %pair } | %1 = alloca %pair
; RENAME @f %1 slot GIVES %slot = alloca %0 | %1 = alloca %1
; RENAME @f %done end GIVES uselistorder_bb @f, %end,
%0 = type { i8 }
%1 = type { %0 }
declare void @g(i32 %0, i32 %1)

define void @f(i1 %c) {
  %1 = alloca %0
  %2 = alloca %1
  br i1 %c, label %done, label %done
done:
  ret void
}

uselistorder_bb @f, %done, { 1, 0 }
