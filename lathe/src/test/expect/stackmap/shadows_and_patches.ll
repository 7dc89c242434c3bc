; A shadow is padded only where a call or the block's end comes too soon. A number as target is called through r11.
; lathe: -O2 -relocation-model=pic
; keep: ^\.Lmap|^\s+(\.asci|call|mov|lea|ret)
declare void @far()

define void @f(ptr %p) {
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 5)
  store volatile i32 1, ptr %p
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 2, i32 7)
  store volatile i32 2, ptr %p
  call void @far()
  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 3, i32 14, ptr inttoptr (i64 u0x3837363534333231 to ptr), i32 0)
  call anyregcc void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 4, i32 14, ptr @far, i32 0)
  call void @far() "statepoint-num-patch-bytes"="1" [ "deopt"() ]
  ret void
}

; ==== lathe -O2 -relocation-model=pic
;> .Lmap0_0:
;> 	movl	$1, (%rdi)
;> .Lmap0_1:
;> 	.ascii	"\220"
;> 	movl	$2, (%rdi)
;> 	callq	far@PLT
;> .Lmap0_2:
;> 	.ascii	"I\27312345678A\377\323\220"
;> .Lmap0_3:
;> 	movq	far@GOTPCREL(%rip), %r11
;> 	.asciz	"\017\037"
;> 	callq	*%r11
;> 	.ascii	"\220"
;> 	.ascii	"\220"
;> .Lmap0_4:
;> 	retq
