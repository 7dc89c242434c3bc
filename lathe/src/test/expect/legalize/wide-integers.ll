; Words that are known cost nothing, and no comparison of two words branches.
; lathe: -O2
; drop: ^\s*\.|^$
define i64 @high_product(i64 %a, i64 %b) {
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %product = mul i128 %x, %y
  %high = lshr i128 %product, 64
  %result = trunc i128 %high to i64
  ret i64 %result
}

define i1 @is_negative(i128 %a) {
  %result = icmp slt i128 %a, 0
  ret i1 %result
}

define i1 @is_below(i128 %a, i128 %b) {
  %result = icmp ult i128 %a, %b
  ret i1 %result
}

define void @copy_23_bytes(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 23, i1 false)
  ret void
}

; ==== lathe -O2
;> high_product:
;> 	movq	%rdi, %rax
;> 	mulq	%rsi
;> 	movq	%rdx, %rax
;> 	retq
;> is_negative:
;> 	testq	%rsi, %rsi
;> 	sets	%al
;> 	retq
;> is_below:
;> 	subq	%rdx, %rdi
;> 	sbbq	%rcx, %rsi
;> 	setb	%al
;> 	retq
;> copy_23_bytes:
;> 	movups	(%rsi), %xmm0
;> 	movups	%xmm0, (%rdi)
;> 	movq	15(%rsi), %rax
;> 	movq	%rax, 15(%rdi)
;> 	retq
