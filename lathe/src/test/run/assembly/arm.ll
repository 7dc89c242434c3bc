; Inline and module assembly on ARM: each kind of operand, pairs of registers, labels and literals.
; targets: armv7

module asm ".text"
module asm ".globl triple"
module asm ".type triple, %function"
module asm "triple: push {r4, lr}"
module asm "  mov r4, r0 @ a comment"
module asm "  add r0, r4, r4, lsl #1"
module asm "  ldmfd sp!, {r4, pc}"

@cell = global i64 4294967298, align 8

declare i32 @triple(i32)

define i32 @jumps(i32 %x) noinline {
  callbr void asm "cmp $0, #0; bne ${1:l}", "r,!i,~{cc}"(i32 %x) to label %zero [label %other]
zero:
  ret i32 10
other:
  ret i32 20
}

define i32 @main() {
  %sum = call i32 asm "add $0, $1, $2; sub $0, #-2; movw r4, #${3:c}; add $0, r4", "=&r,r,I,j,~{r4}"(i32 5, i32 256, i32 1000)
  %ok1 = icmp eq i32 %sum, 1263

  %pair = call i64 asm sideeffect "ldrexd $0, ${0:H}, $1; clrex", "=&r,*Q"(ptr elementtype(i64) @cell)
  %doubled = call i64 asm "adds ${0:Q}, ${1:Q}, ${1:Q}; adc ${0:R}, ${1:R}, ${1:R}", "=&r,r,~{cc}"(i64 %pair)
  %ok2 = icmp eq i64 %doubled, 8589934596

  %root = call double asm "vsqrt.f64 ${0:P}, ${1:P}; vmov.f64 d9, #1.5e+0; vadd.f64 ${0:P}, ${0:P}, d9", "=w,w,~{q4}"(double 9.0)
  %single = call float asm "vcvt.f32.f64 $0, $1", "=t,{d3}"(double %root)
  %negated = call double asm "eor ${0:R}, #0x80000000", "=r,0"(double %root)
  %wide = fpext float %single to double
  %difference = fsub double %wide, %negated
  %ok3 = fcmp oeq double %difference, 9.0

  %count = call i32 asm "mov r1, $1\0Amov $0, #0\0A1: add $0, $0, #3\0Asubs r1, r1, #1\0Abne 1b\0Aldr r12, 2f\0Aadr lr, 2f\0Aldr lr, [lr]\0Ab 3f\0A2: .word 100\0A3: add $0, r12\0Aaddeq $0, lr\0Aldr r12, =0x12345\0Aadd $0, r12", "=&r,r,~{r1},~{r12},~{lr},~{cc}"(i32 4)
  %ok4 = icmp eq i32 %count, 74777

  %tripled = call i32 asm sideeffect "bl triple", "={r0},0,~{lr}"(i32 7)
  %zero = call i32 @jumps(i32 0)
  %other = call i32 @jumps(i32 %tripled)
  %1 = add i32 %zero, %other
  %2 = call i32 @triple(i32 %1)
  %3 = add i32 %2, %tripled
  %ok5 = icmp eq i32 %3, 111

  %s5 = select i1 %ok5, i32 0, i32 5
  %s4 = select i1 %ok4, i32 %s5, i32 4
  %s3 = select i1 %ok3, i32 %s4, i32 3
  %s2 = select i1 %ok2, i32 %s3, i32 2
  %s1 = select i1 %ok1, i32 %s2, i32 1
  ret i32 %s1
}
