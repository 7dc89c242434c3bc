; What is particular to the AAPCS, in both directions: gaps between doubles, blocks of floats, and aggregates that are
; split between the registers and the stack.
; targets: armv7
; with: inputs/aapcs.c

%big = type { [20 x i32] }
%floats = type { float, float, float }

@values = global %big { [20 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20] }

declare i32 @their_gaps(float, double, %floats, float, double, double, double, double, float)
declare i32 @their_split(i32, ptr byval(%big) align 4, i32)
declare i32 @their_unsplit(double, double, double, double, double, double, double, double, double, i32, [4 x i32], i32)
declare arm_aapcscc double @their_base(i32, double, float)
declare i32 @they_call()

; %d fills the gap after %a. %h finds no double free, so %i may not have the single that is left.
define i32 @our_gaps(float %a, double %b, %floats %c, float %d, double %e, double %f, double %g, double %k, double %h, float %i) {
  %c2 = extractvalue %floats %c, 2
  %1 = fmul float %c2, 10.0
  %2 = fmul float %d, 100.0
  %3 = fmul float %i, 1000.0
  %4 = fadd float %1, %2
  %5 = fadd float %3, %4
  %6 = fptosi float %5 to i32
  %7 = fptosi double %h to i32
  %r = add i32 %6, %7
  ret i32 %r
}

define i32 @our_split(i32 %a, ptr byval(%big) align 4 %b, i32 %c) {
  %at = getelementptr i32, ptr %b, i32 %a
  %in_register = load i32, ptr %at
  %next = getelementptr i32, ptr %at, i32 1
  %on_stack = load i32, ptr %next
  %1 = mul i32 %in_register, 10
  %2 = add i32 %1, %on_stack
  %r = add i32 %2, %c
  ret i32 %r
}

define i32 @main() {
  %1 = call i32 @their_gaps(float 1.0, double 2.0, %floats { float 3.0, float 4.0, float 5.0 }, float 6.0, double 7.0, double 8.0, double 9.0, double 10.0, float 11.0)
  %2 = call i32 @their_split(i32 7, ptr byval(%big) align 4 @values, i32 9)
  %3 = call i32 @their_unsplit(double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 1.0, i32 2, [4 x i32] [i32 3, i32 4, i32 5, i32 6], i32 7)
  %sum = call arm_aapcscc double @their_base(i32 1, double 20.0, float 300.0)
  %differs = fcmp une double %sum, 321.0
  %4 = select i1 %differs, i32 8, i32 0
  %5 = call i32 @they_call()
  %6 = or i32 %1, %2
  %7 = or i32 %3, %4
  %8 = or i32 %6, %7
  %r = or i32 %8, %5
  ret i32 %r
}
