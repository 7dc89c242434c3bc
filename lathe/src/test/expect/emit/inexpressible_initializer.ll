; lathe: -filetype=null
; lathe: -filetype=asm
@a = external global i8
@b = global i64 xor (i64 ptrtoint (ptr @a to i64), i64 1)

; ==== lathe -filetype=null
;> inexpressible_initializer.ll:4:1: error: no relocation can express this initializer
;> @b = global i64 xor (i64 ptrtoint (ptr @a to i64), i64 1)
;> ^
;> exit status 1

; ==== lathe -filetype=asm
;> inexpressible_initializer.ll:4:1: error: no relocation can express this initializer
;> @b = global i64 xor (i64 ptrtoint (ptr @a to i64), i64 1)
;> ^
;> exit status 1
