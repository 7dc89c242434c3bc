; An aggregate is an array of bytes even if it has one field, as in llc's code. Otherwise the two could not be linked.
; lathe: -mtriple=nvptx64 -O2
; keep: \.param \.
define { i8 } @wrapped({ i8 } %byte, [1 x float] %real, { { ptr } } %nested, i8 %plain) {
  ret { i8 } %byte
}

; ==== lathe -mtriple=nvptx64 -O2
;> .visible .func (.param .align 1 .b8 func_retval0[1]) wrapped(
;> 	.param .align 1 .b8 wrapped_param_0[1],
;> 	.param .align 4 .b8 wrapped_param_1[4],
;> 	.param .align 8 .b8 wrapped_param_2[8],
;> 	.param .b32 wrapped_param_3
