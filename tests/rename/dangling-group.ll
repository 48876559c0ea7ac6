; RENAME #0 1 REFUSED would change the meaning of its use on line 2
; RENAME #1 2 REFUSED is not defined
; RENAME #0 2 GIVES @panic() #2 | attributes #2 = { noreturn } | attributes #2 = { cold }
declare void @panic() #0
declare void @resume() #1

attributes #0 = { noreturn }
attributes #0 = { cold }
