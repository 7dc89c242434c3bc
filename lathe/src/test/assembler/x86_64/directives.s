# Data, symbols, sections, macros and call frames.
	.data
	.byte	1, -1, 255, 'a', '\n'   // a comment
	.short	0x1234 /* another
	*/, 010
	.long	1 + 2 * 3, (1 + 2) * 3, 1 << 4 | 1, 7 / 2, 7 % 4, ~0, !5, 6 & 3 + 1, 2 < 3, 1 && 0
	.quad	0xffffffffffffffff, -1 >> 60
	.float	1.5, -2e10
	.double	0.1
	.ascii	"a;b#c", "\x41\101\t\"\\"
	.asciz	"end"
	.balign	8, 0xEE
	.zero	3
	.skip	2, 7
	.fill	2, 2, 0x0102
	.p2align 4,,3
	.uleb128 300
	.sleb128 -300
	.set	count, 2
	.set	count, count + 1
	size = count * 2
	.byte	count, size

	.globl	visible, "odd name"
	.hidden	visible
	.weak	faint
	.type	visible, @object
visible: faint: "odd name":
	.long	0
	.size	visible, . - visible
	.comm	shared, 16, 8

	.pushsection .mine, "aw", @progbits
	.byte	1
	.section .rodata.str1.1, "aMS", @progbits, 1
	.string	"text"
	.previous
	.byte	2
	.popsection
	.byte	3

	.macro	pair first, second=9
	.byte	\first, \second
	.endm
	pair	1
	pair	1 + 1, 3
	pair	second=4, first=5
	.macro	down n
	.if	\n > 1
	.byte	\n
	down	(\n-1)
	.elseif	\n == 1
	.byte	0x11
	.else
	.byte	0x22
	.endif
	.endm
	down	3
	down	0
	.ifdef	count
	.byte	0x33
	.endif
	.ifnc	a, a
	.byte	0x44
	.endif

	.text
	.type	routine, @function
routine:
	.cfi_startproc
	.irp	register, rbx, rbp
	push	%\register
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %\register, 0
	.endr
	.irpc	digit, 89
	inc	%r\digit\()d
	.endr
	.rept	2
	.rept	count
	nop
	.endr
	.endr
	.cfi_def_cfa %rsp, 24
	.cfi_undefined rip
	ret
	.cfi_endproc
