; The names that these intrinsics had in LLVM 15.

define i32 @main() {
  %steps = call <4 x i32> @llvm.experimental.stepvector.v4i32()
  %reversed = call <4 x i32> @llvm.experimental.vector.reverse.v4i32(<4 x i32> %steps)
  %three = extractelement <4 x i32> %reversed, i32 0
  %nearest = call i32 @llvm.flt.rounds()
  %sum = add i32 %three, %nearest
  %status = xor i32 %sum, 4
  ret i32 %status
}
