; Cases that are neighbours without a sign share one small table.
; lathe: -O2
; keep: ^\s+(add|lea[lb]|cmp|j|\.quad|\.long)

define i32 @dense(i8 %x) noinline {
  switch i8 %x, label %other [
    i8 126, label %is126
    i8 127, label %is127
    i8 -128, label %is128
    i8 -127, label %is129
    i8 -126, label %is130
  ]
is126:
  ret i32 126
is127:
  ret i32 127
is128:
  ret i32 128
is129:
  ret i32 129
is130:
  ret i32 130
other:
  ret i32 0
}

; ==== lathe -O2
;> 	addl	$-126, %edi
;> 	cmpb	$5, %dil
;> 	jae	.LB2_0
;> 	jmpq	*.Ltable0_0(,%rax,8)
;> 	.quad	.LB2_1
;> 	.quad	.LB2_5
;> 	.quad	.LB2_4
;> 	.quad	.LB2_3
;> 	.quad	.LB2_2
