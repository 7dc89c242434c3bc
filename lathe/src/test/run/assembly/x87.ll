; x87 operands reach their registers, and the stack is empty afterwards: a leak would overflow it within nine rounds.
; targets: x86_64
; flags:
; flags: -x86-asm-syntax=intel

define i32 @main() {
entry:
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %more ]
  %root = call x86_fp80 asm "fsqrt", "={st},0"(x86_fp80 0xK40038000000000000000)
  %narrow = fptrunc x86_fp80 %root to double
  ; The text pops st(1).
  %scaled = call double asm "fyl2x", "={st},0,{st(1)},~{st(1)}"(double %narrow, float 5.0)
  ; The text leaves its second input.
  %less = call double asm "fsub $2, $0", "={st},0,f"(double %scaled, double 3.0)
  %two = call { float, double } asm "fld1; fldz", "={st},={st(1)}"()
  %one = extractvalue { float, double } %two, 1
  %sum = fadd double %less, %one
  %whole = alloca i32
  call void asm sideeffect "fistpl $0", "=*m,{st},~{st}"(ptr elementtype(i32) %whole, double %sum)
  %result = load i32, ptr %whole
  %right = icmp eq i32 %result, 8
  br i1 %right, label %more, label %wrong
more:
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, 10
  br i1 %again, label %loop, label %done
done:
  ret i32 0
wrong:
  ret i32 1
}
