# What stands for other instructions, and what refers to symbols. The rows themselves are in the test of encodings.
.option norelax
.option arch, +m, +a, +f, +d, +c, +zba, +zbb
start:
nop; fence; fence r, w
not a0, a1; neg x5, x6; negw fp, s1; zext.b a0, a1; zext.w a0, a1
seqz a0, a1; snez a0, a1; sltz a0, a1; sgtz a0, a1; sgt a0, a1, a2; sgtu a0, a1, a2
add a0, a1, 5; and a0, a0, -2; sll a0, a1, 63; sraw a0, a1, 3; sltu a0, a1, 1 + 2
li a0, 0; li t0, -2048; li a1, 0x12345000
1: beqz a0, 1b; bnez t0, 1f; blez a0, 1b; bgez a0, 1f; bltz a0, 1b; bgtz a0, 1b
bgt a0, a1, 1b; ble a0, a1, 1f; bgtu a0, a1, 1b; bleu a0, a1, 1b; j 1b
.fill 1100, 4, 0x13
1: j 1b; jalr a0; jalr ra, a1, 8; jalr t0, -4(a2); jr a3; ret
ld a0, (sp); ld a0, (4 + 4)(sp); amoadd.w.aq a0, a1, 0(a2); lr.d a0, 0(a1)
fmv.s f0, f1; fneg.s fa0, fa1; fabs.s f30, f31; fmv.d f0, f1; fneg.d f0, f1; fabs.d f0, f1
fgt.s a0, f1, f2; fge.s a0, f1, f2; fgt.d a0, f1, f2; fge.d a0, f1, f2; fmv.x.s a0, f0; fmv.s.x f0, a0
fadd.d f0, f1, f2, dyn; fcvt.w.d a0, f0, rtz
csrr a0, fcsr; csrw 0x340, a0; csrwi frm, 3; csrs fflags, a0; csrsi 1, 2; csrc 1, a0; csrci 1, 2; csrr a0, time
rdinstret a0; frcsr a0; fscsr a0; fscsr a0, a1; fsrm a0, a1; fsrmi 1; fsrmi a0, 1
fsflags a0, a1; fsflagsi 1; fsflagsi a0, 1
c.nop; c.mv a0, a1; c.li a0, 3; c.lui a0, 1; c.add a0, a1; c.addi a0, -1; c.subw a0, a1; c.srai a0, 2
c.ld a0, 8(a1); c.fsdsp f0, 8(sp); c.addi16sp sp, 64; c.addi4spn a0, sp, 4; c.jr a0
.option push
.option norvc
2: nop; li a0, 1; beqz a0, 2b; j 2b
.option pop
nop
.insn r 0x33, 0, 1, a0, a1, a2
.insn i 0x0b, 7, a0, a1, -1
.insn 4, 0x0100000f
call elsewhere; tail elsewhere; jal elsewhere; j elsewhere
lui a0, %hi(variable + 4); addi a0, a0, %lo(variable + 4); sw a1, %lo(variable)(a0)
lui a0, %tprel_hi(counter); ld a1, %tprel_lo(counter)(a0)
high: auipc a0, %got_pcrel_hi(variable); ld a0, %pcrel_lo(high)(a0)
