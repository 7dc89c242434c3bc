; A factor that is one lane of a vector in every lane, whichever operand of the shuffle and of the product it is.

define <4 x float> @by_last(<4 x float> %x, <4 x float> %y, <4 x float> %z) noinline {
  %last = shufflevector <4 x float> %y, <4 x float> poison, <4 x i32> <i32 3, i32 3, i32 3, i32 3>
  %product = fmul <4 x float> %last, %x
  %r = call <4 x float> @llvm.fma.v4f32(<4 x float> %z, <4 x float> %last, <4 x float> %product)
  ret <4 x float> %r
}

define <4 x float> @by_second_operand(<4 x float> %x, <4 x float> %y, <4 x float> %z) noinline {
  %factor = shufflevector <4 x float> %y, <4 x float> %z, <4 x i32> <i32 5, i32 5, i32 5, i32 5>
  %r = fmul <4 x float> %x, %factor
  ret <4 x float> %r
}

define <4 x float> @by_two_lanes(<4 x float> %x, <4 x float> %y) noinline {
  %factor = shufflevector <4 x float> %y, <4 x float> poison, <4 x i32> <i32 1, i32 1, i32 1, i32 2>
  %r = fmul <4 x float> %x, %factor
  ret <4 x float> %r
}

define <4 x float> @by_shorter_vector(<4 x float> %x, <2 x float> %y) noinline {
  %factor = shufflevector <2 x float> %y, <2 x float> poison, <4 x i32> <i32 1, i32 1, i32 1, i32 1>
  %r = fmul <4 x float> %x, %factor
  ret <4 x float> %r
}

define <2 x double> @subtracted(<2 x double> %x, <2 x double> %y, <2 x double> %z) noinline {
  %upper = shufflevector <2 x double> %y, <2 x double> poison, <2 x i32> <i32 1, i32 1>
  %negated = fneg <2 x double> %x
  %r = call <2 x double> @llvm.fma.v2f64(<2 x double> %negated, <2 x double> %upper, <2 x double> %z)
  ret <2 x double> %r
}

define i1 @differ(<4 x float> %actual, <4 x float> %expected) noinline {
  %lanes = fcmp une <4 x float> %actual, %expected
  %r = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %lanes)
  ret i1 %r
}

define i32 @main() {
  %x = freeze <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>
  %y = freeze <4 x float> <float 5.0, float 6.0, float 7.0, float 8.0>
  %z = freeze <4 x float> <float 10.0, float 20.0, float 30.0, float 40.0>
  %v1 = call <4 x float> @by_last(<4 x float> %x, <4 x float> %y, <4 x float> %z)
  %v2 = call <4 x float> @by_second_operand(<4 x float> %x, <4 x float> %y, <4 x float> %z)
  %v3 = call <4 x float> @by_two_lanes(<4 x float> %x, <4 x float> %y)
  %v4 = call <4 x float> @by_shorter_vector(<4 x float> %x, <2 x float> <float 2.0, float 3.0>)
  %v5 = call <2 x double> @subtracted(<2 x double> <double 1.0, double 2.0>, <2 x double> <double 3.0, double 4.0>,
                                      <2 x double> <double 10.0, double 20.0>)
  %bad1 = call i1 @differ(<4 x float> %v1, <4 x float> <float 88.0, float 176.0, float 264.0, float 352.0>)
  %bad2 = call i1 @differ(<4 x float> %v2, <4 x float> <float 20.0, float 40.0, float 60.0, float 80.0>)
  %bad3 = call i1 @differ(<4 x float> %v3, <4 x float> <float 6.0, float 12.0, float 18.0, float 28.0>)
  %bad4 = call i1 @differ(<4 x float> %v4, <4 x float> <float 3.0, float 6.0, float 9.0, float 12.0>)
  %lanes = fcmp une <2 x double> %v5, <double 6.0, double 12.0>
  %bad5 = call i1 @llvm.vector.reduce.or.v2i1(<2 x i1> %lanes)
  %r5 = select i1 %bad5, i32 5, i32 0
  %r4 = select i1 %bad4, i32 4, i32 %r5
  %r3 = select i1 %bad3, i32 3, i32 %r4
  %r2 = select i1 %bad2, i32 2, i32 %r3
  %r1 = select i1 %bad1, i32 1, i32 %r2
  ret i32 %r1
}
