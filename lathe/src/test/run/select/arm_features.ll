; Division and fused products give the same with the instructions of later processors, and vectors with NEON's convention.
; targets: armv7
; flags:
; flags: -mcpu=cortex-a15 -mattr=+neon
; flags: -mattr=+strict-align,+reserve-r9

define i32 @divide(i32 %x, i32 %y) noinline {
  %quotient = sdiv i32 %x, %y
  %remainder = urem i32 %x, %y
  %r = mul i32 %quotient, %remainder
  ret i32 %r
}

define double @fused(double %x) noinline {
  %r = call double @llvm.fma.f64(double %x, double %x, double -1.0)
  ret double %r
}

define <4 x i32> @lanes(float %gap, <4 x i32> %x, <8 x i8> %y) noinline {
  %last = extractelement <8 x i8> %y, i32 7
  %wide = zext i8 %last to i32
  %r = insertelement <4 x i32> %x, i32 %wide, i32 0
  ret <4 x i32> %r
}

define i32 @main() {
  %1 = call i32 @divide(i32 -100, i32 7)
  %ok1 = icmp eq i32 %1, -28
  ; The square of 1 + 2^-30 has a bit that rounding it first would lose.
  %2 = call double @fused(double 0x3FF0000000400000)
  %ok2 = fcmp oeq double %2, 0x3E20000000200000
  %3 = call <4 x i32> @lanes(float 0.0, <4 x i32> <i32 1, i32 2, i32 3, i32 4>, <8 x i8> <i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 90>)
  %4 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %3)
  %ok3 = icmp eq i32 %4, 99
  %s3 = select i1 %ok3, i32 0, i32 3
  %s2 = select i1 %ok2, i32 %s3, i32 2
  %s1 = select i1 %ok1, i32 %s2, i32 1
  ret i32 %s1
}
