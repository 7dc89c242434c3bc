; Code that must leave the vector registers alone, as a kernel's does, clears neighbouring words without them.
; lathe: -O2
; keep: ^\w+:|mov|xor
define void @plain(ptr %first) nounwind {
  %second = getelementptr i8, ptr %first, i64 8
  store i64 0, ptr %first
  store i64 0, ptr %second
  ret void
}

define void @kernel(ptr %first) nounwind noimplicitfloat {
  %second = getelementptr i8, ptr %first, i64 8
  store i64 0, ptr %first
  store i64 0, ptr %second
  ret void
}

; ==== lathe -O2
;> plain:
;> 	xorps	%xmm0, %xmm0
;> 	movups	%xmm0, (%rdi)
;> kernel:
;> 	movq	$0, (%rdi)
;> 	movq	$0, 8(%rdi)
