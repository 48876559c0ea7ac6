; LLVM 14 has neither `captures` nor `memory`, and rejects `readnone` beside `readonly`.
;--- before.ll
declare i32 @other(i32*) #0

define i32 @f(i32* %p) #0 {
  ret i32 0
}

define i32 @g(i32* %p) {
  %v = load i32, i32* %p
  ret i32 %v
}

attributes #0 = { noinline readonly }
;--- after.ll
declare i32 @other(i32*) #0

define noundef i32 @f(i32* nocapture readnone %p) #1 nofree nosync nounwind willreturn norecurse readnone {
  ret i32 0
}

define i32 @g(i32* nocapture readonly align 4 dereferenceable(4) %p) nofree nosync nounwind willreturn norecurse readonly argmemonly {
  %v = load i32, i32* %p
  ret i32 %v
}

attributes #0 = { noinline readonly }
attributes #1 = { noinline }
