; lathe: -O2
; drop: ^\s*\.(file|type|size|globl)
define void @traced() nounwind "patchable-function-prefix"="2" "patchable-function-entry"="3" {
  ret void
}

; ==== lathe -O2
;> 	.text
;> 	.p2align	4
;> .LB2_0:
;> 	.ascii	"\220\220"
;> traced:
;> 	.ascii	"\220\220\220"
;> 	retq
;> .LB2_1:
;> 	.section	__patchable_function_entries,"awo",@progbits,traced
;> 	.p2align	3
;> 	.quad	.LB2_0
;> 	.section	.note.GNU-stack,"",@progbits
