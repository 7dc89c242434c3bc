; A constant's own section may have the name of one that the linker merges, and must stay apart from it.
; lathe: -data-sections -filetype=obj
; through: llvm-readelf-22 --sections --wide
; keep: rodata
@merged = unnamed_addr constant i64 1
@cst8 = constant [3 x i8] c"abc"

; ==== lathe -data-sections -filetype=obj
;>   [ 3] .rodata.cst8      PROGBITS        0000000000000000 000100 000008 08  AM  0   0  8
;>   [ 4] .rodata.cst8      PROGBITS        0000000000000000 000108 000003 00   A  0   0  1
