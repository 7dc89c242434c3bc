; Each kind of operand of inline assembly on RISC-V, a label, the clobber of the link register, and module assembly.
; targets: riscv64

module asm ".globl triple"
module asm "triple: slli a1, a0, 1"
module asm "addw a0, a0, a1"
module asm "ret"

@cell = internal global i32 -5

; The expected word must have its sign in the upper half, as the loaded one has.
define i32 @exchange(i32 %expected) noinline {
  %both = call { i32, i64 } asm sideeffect "1: lr.w $0, $2; bne $0, ${3:z}, 2f; sc.w $1, ${4:z}, $2; bnez $1, 1b; 2:",
      "=&r,=&r,=*A,rJ,rJ,~{memory}"(ptr elementtype(i32) @cell, i32 %expected, i32 0)
  %now = call i32 asm sideeffect "lw $0, $1", "=r,*m"(ptr elementtype(i32) @cell)
  %sum = call i32 asm "add${2:i} $0, $1, $2", "=^cr,r,rI"(i32 %now, i32 7)
  ret i32 %sum
}

define i32 @calling(i32 %x) noinline {
  %result = call i32 asm "call triple", "={x10},0,~{x1},~{a1}"(i32 %x)
  ret i32 %result
}

define i32 @rounded(double %x) noinline {
  %twice = call double asm "fadd.d $0, $1, $1", "=f,f"(double %x)
  %up = call i32 asm "fcvt.w.d $0, $1, rup", "=r,{f3}"(double %twice)
  ret i32 %up
}

define i32 @jumping(i32 %x) noinline {
  %out = callbr i32 asm "addi $0, $0, -1; bltz $0, ${2:l}", "=r,0,!i"(i32 %x) to label %fell [label %jumped]
fell:
  ret i32 1000
jumped:
  ret i32 %out
}

define i32 @main() {
  %seven = call i32 @exchange(i32 -5)
  %twentyOne = call i32 @calling(i32 %seven)
  %three = call i32 @rounded(double 1.1)
  %thousand = call i32 @jumping(i32 1)
  %minusFour = call i32 @jumping(i32 -3)
  %near = call ptr asm "lla $0, $1", "=r,S"(ptr @cell)
  %far = call ptr asm "la $0, $1", "=r,S"(ptr @cell)
  %same = icmp eq ptr %near, %far
  %isCell = icmp eq ptr %near, @cell
  %a = mul i32 %twentyOne, %three
  %b = add i32 %thousand, %minusFour
  %total = add i32 %a, %b
  %right = icmp eq i32 %total, 1059
  %addresses = and i1 %same, %isCell
  %all = and i1 %right, %addresses
  %status = select i1 %all, i32 0, i32 1
  ret i32 %status
}
