; What "#pragma clang section" says of a variable chooses its section, by the kind of its contents.
; lathe: -relocation-model=pic
; keep: \.section\s+my|^\w+:
@zero = global i32 0 #0
@one = global i32 1 #0
@fixed = constant i32 1 #0
@pointer = constant ptr @one #0

attributes #0 = { "bss-section"="my.bss" "data-section"="my.data" "rodata-section"="my.rodata" "relro-section"="my.relro" }

; ==== lathe -relocation-model=pic
;> 	.section	my.bss,"aw",@nobits
;> zero:
;> 	.section	my.data,"aw",@progbits
;> one:
;> 	.section	my.rodata,"a",@progbits
;> fixed:
;> 	.section	my.relro,"aw",@progbits
;> pointer:
