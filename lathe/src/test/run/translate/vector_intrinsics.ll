; The vector and matrix intrinsics that translation expands.

define <4 x i32> @try.reverse.v4i32(<4 x i32> %a) noinline {
  %r = call <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32> %a)
  ret <4 x i32> %r
}

define <2 x i32> @try.extract.v2i32.v4i32(<4 x i32> %a) noinline {
  %r = call <2 x i32> @llvm.vector.extract.v2i32.v4i32(<4 x i32> %a, i64 2)
  ret <2 x i32> %r
}

define <4 x i32> @try.insert.v4i32.v2i32(<4 x i32> %a, <2 x i32> %b) noinline {
  %r = call <4 x i32> @llvm.vector.insert.v4i32.v2i32(<4 x i32> %a, <2 x i32> %b, i64 2)
  ret <4 x i32> %r
}

define <4 x i32> @try.splice.left.v4i32(<4 x i32> %a, <4 x i32> %b) noinline {
  %r = call <4 x i32> @llvm.vector.splice.left.v4i32(<4 x i32> %a, <4 x i32> %b, i32 1)
  ret <4 x i32> %r
}

define <4 x i32> @try.splice.right.v4i32(<4 x i32> %a, <4 x i32> %b) noinline {
  %r = call <4 x i32> @llvm.vector.splice.right.v4i32(<4 x i32> %a, <4 x i32> %b, i32 1)
  ret <4 x i32> %r
}

define <4 x i32> @try.interleave2.v4i32(<2 x i32> %a, <2 x i32> %b) noinline {
  %r = call <4 x i32> @llvm.vector.interleave2.v4i32(<2 x i32> %a, <2 x i32> %b)
  ret <4 x i32> %r
}

define { <2 x i32>, <2 x i32> } @try.deinterleave2.v4i32(<4 x i32> %a) noinline {
  %r = call { <2 x i32>, <2 x i32> } @llvm.vector.deinterleave2.v4i32(<4 x i32> %a)
  ret { <2 x i32>, <2 x i32> } %r
}

define <4 x i16> @try.stepv4i16() noinline {
  %r = call <4 x i16> @llvm.stepvector.v4i16()
  ret <4 x i16> %r
}

define <4 x i1> @try.get.active.lane.mask.v4i1.i32(i32 %a, i32 %b) noinline {
  %r = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %a, i32 %b)
  ret <4 x i1> %r
}

define i32 @try.cttz.elts.i32.v4i1(<4 x i1> %a) noinline {
  %r = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %a, i1 false)
  ret i32 %r
}

define i32 @try.extract.last.active.v4i32(<4 x i32> %a, <4 x i1> %b, i32 %c) noinline {
  %r = call i32 @llvm.experimental.vector.extract.last.active.v4i32(<4 x i32> %a, <4 x i1> %b, i32 %c)
  ret i32 %r
}

define <4 x i32> @try.compress.v4i32(<4 x i32> %a, <4 x i1> %b, <4 x i32> %c) noinline {
  %r = call <4 x i32> @llvm.experimental.vector.compress.v4i32(<4 x i32> %a, <4 x i1> %b, <4 x i32> %c)
  ret <4 x i32> %r
}

define <4 x i1> @try.match.v4i32.v2i32(<4 x i32> %a, <2 x i32> %b, <4 x i1> %c) noinline {
  %r = call <4 x i1> @llvm.experimental.vector.match.v4i32.v2i32(<4 x i32> %a, <2 x i32> %b, <4 x i1> %c)
  ret <4 x i1> %r
}

define float @try.reduce.fadd.v4f32(float %a, <4 x float> %b) noinline {
  %r = call float @llvm.vector.reduce.fadd.v4f32(float %a, <4 x float> %b)
  ret float %r
}

define i32 @try.reduce.umin.v4i32(<4 x i32> %a) noinline {
  %r = call i32 @llvm.vector.reduce.umin.v4i32(<4 x i32> %a)
  ret i32 %r
}

define <6 x i16> @try.matrix.transpose.v6i16(<6 x i16> %a) noinline {
  %r = call <6 x i16> @llvm.matrix.transpose.v6i16(<6 x i16> %a, i32 2, i32 3)
  ret <6 x i16> %r
}

define <2 x i32> @try.matrix.multiply.v2i32.v4i32.v2i32(<4 x i32> %a, <2 x i32> %b) noinline {
  %r = call <2 x i32> @llvm.matrix.multiply.v2i32.v4i32.v2i32(<4 x i32> %a, <2 x i32> %b, i32 2, i32 2, i32 1)
  ret <2 x i32> %r
}

define i32 @main() {
  %r1 = call <4 x i32> @try.reverse.v4i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>)
  %r1.got = bitcast <4 x i32> %r1 to i128
  %r1.want = bitcast <4 x i32> <i32 4, i32 3, i32 2, i32 1> to i128
  %r1.ok = icmp eq i128 %r1.got, %r1.want
  call void @check(i1 %r1.ok)
  %r2 = call <2 x i32> @try.extract.v2i32.v4i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>)
  %r2.got = bitcast <2 x i32> %r2 to i64
  %r2.want = bitcast <2 x i32> <i32 3, i32 4> to i64
  %r2.ok = icmp eq i64 %r2.got, %r2.want
  call void @check(i1 %r2.ok)
  %r3 = call <4 x i32> @try.insert.v4i32.v2i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <2 x i32> <i32 8, i32 9>)
  %r3.got = bitcast <4 x i32> %r3 to i128
  %r3.want = bitcast <4 x i32> <i32 1, i32 2, i32 8, i32 9> to i128
  %r3.ok = icmp eq i128 %r3.got, %r3.want
  call void @check(i1 %r3.ok)
  %r4 = call <4 x i32> @try.splice.left.v4i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 5, i32 6, i32 7, i32 8>)
  %r4.got = bitcast <4 x i32> %r4 to i128
  %r4.want = bitcast <4 x i32> <i32 2, i32 3, i32 4, i32 5> to i128
  %r4.ok = icmp eq i128 %r4.got, %r4.want
  call void @check(i1 %r4.ok)
  %r5 = call <4 x i32> @try.splice.right.v4i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 5, i32 6, i32 7, i32 8>)
  %r5.got = bitcast <4 x i32> %r5 to i128
  %r5.want = bitcast <4 x i32> <i32 4, i32 5, i32 6, i32 7> to i128
  %r5.ok = icmp eq i128 %r5.got, %r5.want
  call void @check(i1 %r5.ok)
  %r6 = call <4 x i32> @try.interleave2.v4i32(<2 x i32> <i32 1, i32 2>, <2 x i32> <i32 3, i32 4>)
  %r6.got = bitcast <4 x i32> %r6 to i128
  %r6.want = bitcast <4 x i32> <i32 1, i32 3, i32 2, i32 4> to i128
  %r6.ok = icmp eq i128 %r6.got, %r6.want
  call void @check(i1 %r6.ok)
  %r7 = call { <2 x i32>, <2 x i32> } @try.deinterleave2.v4i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>)
  %r7.0 = extractvalue { <2 x i32>, <2 x i32> } %r7, 0
  %r7.0.got = bitcast <2 x i32> %r7.0 to i64
  %r7.0.want = bitcast <2 x i32> <i32 1, i32 3> to i64
  %r7.0.ok = icmp eq i64 %r7.0.got, %r7.0.want
  call void @check(i1 %r7.0.ok)
  %r7.1 = extractvalue { <2 x i32>, <2 x i32> } %r7, 1
  %r7.1.got = bitcast <2 x i32> %r7.1 to i64
  %r7.1.want = bitcast <2 x i32> <i32 2, i32 4> to i64
  %r7.1.ok = icmp eq i64 %r7.1.got, %r7.1.want
  call void @check(i1 %r7.1.ok)
  %r8 = call <4 x i16> @try.stepv4i16()
  %r8.got = bitcast <4 x i16> %r8 to i64
  %r8.want = bitcast <4 x i16> <i16 0, i16 1, i16 2, i16 3> to i64
  %r8.ok = icmp eq i64 %r8.got, %r8.want
  call void @check(i1 %r8.ok)
  %r9 = call <4 x i1> @try.get.active.lane.mask.v4i1.i32(i32 -3, i32 -1)
  %r9.got = bitcast <4 x i1> %r9 to i4
  %r9.want = bitcast <4 x i1> <i1 true, i1 true, i1 false, i1 false> to i4
  %r9.ok = icmp eq i4 %r9.got, %r9.want
  call void @check(i1 %r9.ok)
  %r10 = call i32 @try.cttz.elts.i32.v4i1(<4 x i1> <i1 false, i1 true, i1 true, i1 false>)
  %r10.ok = icmp eq i32 %r10, 1
  call void @check(i1 %r10.ok)
  %r11 = call i32 @try.extract.last.active.v4i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i1> <i1 false, i1 true, i1 true, i1 false>, i32 9)
  %r11.ok = icmp eq i32 %r11, 3
  call void @check(i1 %r11.ok)
  %r12 = call <4 x i32> @try.compress.v4i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i1> <i1 false, i1 true, i1 true, i1 false>, <4 x i32> <i32 5, i32 6, i32 7, i32 8>)
  %r12.got = bitcast <4 x i32> %r12 to i128
  %r12.want = bitcast <4 x i32> <i32 2, i32 3, i32 7, i32 8> to i128
  %r12.ok = icmp eq i128 %r12.got, %r12.want
  call void @check(i1 %r12.ok)
  %r13 = call <4 x i1> @try.match.v4i32.v2i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <2 x i32> <i32 3, i32 1>, <4 x i1> <i1 false, i1 true, i1 true, i1 false>)
  %r13.got = bitcast <4 x i1> %r13 to i4
  %r13.want = bitcast <4 x i1> <i1 false, i1 false, i1 true, i1 false> to i4
  %r13.ok = icmp eq i4 %r13.got, %r13.want
  call void @check(i1 %r13.ok)
  %r14 = call float @try.reduce.fadd.v4f32(float 1.0, <4 x float> <float 16777216.0, float 1.0, float -16777216.0, float 2.0>)
  %r14.got = bitcast float %r14 to i32
  %r14.want = bitcast float 2.0 to i32
  %r14.ok = icmp eq i32 %r14.got, %r14.want
  call void @check(i1 %r14.ok)
  %r15 = call i32 @try.reduce.umin.v4i32(<4 x i32> <i32 5, i32 6, i32 7, i32 8>)
  %r15.ok = icmp eq i32 %r15, 5
  call void @check(i1 %r15.ok)
  %r16 = call <6 x i16> @try.matrix.transpose.v6i16(<6 x i16> <i16 1, i16 2, i16 3, i16 4, i16 5, i16 6>)
  %r16.got = bitcast <6 x i16> %r16 to i96
  %r16.want = bitcast <6 x i16> <i16 1, i16 3, i16 5, i16 2, i16 4, i16 6> to i96
  %r16.ok = icmp eq i96 %r16.got, %r16.want
  call void @check(i1 %r16.ok)
  %r17 = call <2 x i32> @try.matrix.multiply.v2i32.v4i32.v2i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <2 x i32> <i32 10, i32 100>)
  %r17.got = bitcast <2 x i32> %r17 to i64
  %r17.want = bitcast <2 x i32> <i32 310, i32 420> to i64
  %r17.ok = icmp eq i64 %r17.got, %r17.want
  call void @check(i1 %r17.ok)
  ret i32 0
}

@checks = internal global i32 0

declare void @exit(i32)
declare <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32>)
declare <2 x i32> @llvm.vector.extract.v2i32.v4i32(<4 x i32>, i64)
declare <4 x i32> @llvm.vector.insert.v4i32.v2i32(<4 x i32>, <2 x i32>, i64)
declare <4 x i32> @llvm.vector.splice.left.v4i32(<4 x i32>, <4 x i32>, i32)
declare <4 x i32> @llvm.vector.splice.right.v4i32(<4 x i32>, <4 x i32>, i32)
declare <4 x i32> @llvm.vector.interleave2.v4i32(<2 x i32>, <2 x i32>)
declare { <2 x i32>, <2 x i32> } @llvm.vector.deinterleave2.v4i32(<4 x i32>)
declare <4 x i16> @llvm.stepvector.v4i16()
declare <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32, i32)
declare i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1>, i1)
declare i32 @llvm.experimental.vector.extract.last.active.v4i32(<4 x i32>, <4 x i1>, i32)
declare <4 x i32> @llvm.experimental.vector.compress.v4i32(<4 x i32>, <4 x i1>, <4 x i32>)
declare <4 x i1> @llvm.experimental.vector.match.v4i32.v2i32(<4 x i32>, <2 x i32>, <4 x i1>)
declare float @llvm.vector.reduce.fadd.v4f32(float, <4 x float>)
declare i32 @llvm.vector.reduce.umin.v4i32(<4 x i32>)
declare <6 x i16> @llvm.matrix.transpose.v6i16(<6 x i16>, i32, i32)
declare <2 x i32> @llvm.matrix.multiply.v2i32.v4i32.v2i32(<4 x i32>, <2 x i32>, i32, i32, i32)

define internal void @check(i1 %holds) noinline {
  %before = load i32, ptr @checks
  %number = add i32 %before, 1
  store i32 %number, ptr @checks
  br i1 %holds, label %pass, label %fail
pass:
  ret void
fail:
  call void @exit(i32 %number)
  unreachable
}
