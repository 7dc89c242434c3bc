; A strict operation on a short vector raises nothing for the lanes that its register has to spare.
declare i32 @feclearexcept(i32)
declare i32 @fetestexcept(i32)

@dividends = global <2 x float> <float 6.0, float 8.0>
@divisors = global <2 x float> <float 3.0, float 2.0>
@quotients = global <2 x float> zeroinitializer

define i32 @main() strictfp {
  call i32 @feclearexcept(i32 -1) strictfp
  %left = load volatile <2 x float>, ptr @dividends
  %right = load volatile <2 x float>, ptr @divisors
  %exact = call <2 x float> @llvm.experimental.constrained.fdiv.v2f32(<2 x float> %left, <2 x float> %right, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  store volatile <2 x float> %exact, ptr @quotients
  %raised = call i32 @fetestexcept(i32 -1) strictfp
  ret i32 %raised
}
