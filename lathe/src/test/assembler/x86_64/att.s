# Spellings of AT&T syntax that the printer never uses.
	mov	%eax, %ebx; add $1, %rax ; ADDL $0x80, %ECX
	mov	$0xffffffff, %eax
	mov	$0xffffffff, %rax
	movq	$-1, %rax
	and	$0xfffffff0, %esp
	movb	%ah, %cl
	movzbl	%bh, %eax
	xchg	%al, %ah
	movzx	%al, %eax
	movsx	%eax, %rax
	movzwl	(%rax), %ecx
	sal	%eax
	shrq	(%rdi)
	rol	%cl, %dx
	shld	%rax, %rbx
	imul	$100, %eax
	imul	$1000, (%rsi), %rax
	test	(%rax), %ecx
	xchg	(%rax), %ecx
	bt	$3, (%rax)
	cmovnael %eax, %ebx
	cmovz	(%rax), %rbx
	setnz	%al
	setcb	(%rdi)
	lea	(,%rax,8), %rdx
	lea	-8(%rbp,%r12), %rdx
	lea	(%eax,%ebx,2), %ecx
	lea	(2+3)*4(%rax), %rax
	mov	%fs:0, %rax
	mov	%gs:8(%rax), %eax
	mov	0x1000, %eax
	lock incl (%rax)
	lock addw $1, %fs:(%rax)
	lock; cmpxchg %rcx, (%rdx)
	rep; nop
	rep stosb
	repne scasb
	rep movsq
	rep bsf %eax, %eax
	notrack jmp *%rax
	call	*8(%rax)
	push	$1000
	push	(%rax)
	pushf
	int	$3
	int	$0x80
	ret	$8
	cdqe
	cqo
	outb	%al, $0x80
	inl	%dx, %eax
	pmovmskb %xmm1, %rax
	pextrb	$1, %xmm1, %rax
	movd	%xmm0, %rax
	cvtsi2sd (%rax), %xmm0
	cvtsi2sd %rax, %xmm0
	cmpltps	%xmm1, %xmm2
	cmpneqsd (%rax), %xmm2
	vcmpge_oqpd %ymm1, %ymm2, %ymm3
	pclmulhqlqdq %xmm1, %xmm2
	blendvps %xmm1, %xmm2
	vaddsd	%xmm9, %xmm1, %xmm2
	vpgatherdd %ymm1, 4(%rax,%ymm4,4), %ymm3
	fxch
	faddp
	fsubp
	fdivrp	%st, %st(2)
	fsub	%st(1)
	fucompi	%st(1), %st
	fildq	(%rax)
	fstcw	(%rax)
	fstsw	%ax
	finit
