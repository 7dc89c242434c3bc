# Spellings of Intel syntax that the printer never uses.
	.intel_syntax noprefix
	MOV	EAX, DWORD PTR [RBX]
	mov	eax, [rbx + rcx*4 - 8]
	mov	eax, [8 + 2*3 + rbx]
	mov	eax, [rbx][rcx]
	mov	eax, 16[rbx]
	mov	eax, [-4 + rbp]
	mov	rax, qword ptr fs:[0]
	mov	rax, gs:[rbx]
	mov	eax, 0xFF
	mov	eax, 0b101
	mov	eax, offset outside
	lea	rax, [rip + outside + 4]
	mov	rax, qword ptr [rip + outside@GOTPCREL]
	movzx	eax, byte ptr [rdi]
	movsxd	rax, dword ptr [rdi]
	shl	eax
	inc	byte ptr [rax]
	fld	tbyte ptr [rax]
	fsubp	st(1), st
	rep movsd
	movsd	xmm0, [rax]
	cmpltps	xmm1, xmm2
	call	outside
	call	qword ptr [rax]
	jmp	rax
2:	jne	2b
	.att_syntax
	movl	%eax, %ebx
