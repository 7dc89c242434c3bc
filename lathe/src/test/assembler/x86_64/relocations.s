# Every relocation, and branches that grow.
	call	outside
	call	outside@PLT
	jmp	outside
	jne	outside
	movl	outside(%rip), %eax
	movl	$1, outside+8(%rip)
	cmpb	$1, outside(%rip)
	movl	outside(,%rax,4), %eax
	movl	$outside, %eax
	movq	$outside, %rax
	addq	$outside, %rax
	movabsq	$outside-1, %rax
	movq	outside@GOTPCREL(%rip), %rax
	movl	outside@GOTPCREL(%rip), %eax
	addq	outside@GOTPCREL(%rip), %rax
	pushq	outside@GOTPCREL(%rip)
	movq	outside@GOTPCREL(%rip), %xmm0
	call	*outside@GOTPCREL(%rip)
	jmp	*outside@GOTPCREL(%rip)
	data16 leaq local@tlsgd(%rip), %rdi
	leaq	local@TLSLD(%rip), %rdi
	movl	local@DTPOFF(%rax), %eax
	movq	local@GOTTPOFF(%rip), %rax
	movl	%fs:local@TPOFF, %eax
1:	jmp	1b
	jz	1f
	.fill	127, 1, 0x90
1:	jz	1f
	.fill	128, 1, 0x90
1:	loop	1b
	jmp	.+2
	movl	$2f-1b, %eax
	.fill	130, 1, 0x90
	leaq	2f(%rip), %rax
	call	2f
2:	.p2align 3
	ret
	.data
	.quad	outside, outside+8, local@DTPOFF
	.long	outside, outside-., 2b-1b
	.short	outside
	.byte	outside
