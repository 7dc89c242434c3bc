; A lane is off by its mask, or by lying past the explicit length.

define <4 x i32> @try.vp.add.v4i32(<4 x i32> %a, <4 x i32> %b, <4 x i1> %c, i32 %d) noinline {
  %r = call <4 x i32> @llvm.vp.add.v4i32(<4 x i32> %a, <4 x i32> %b, <4 x i1> %c, i32 %d)
  ret <4 x i32> %r
}

define <4 x i32> @try.vp.merge.v4i32(<4 x i1> %a, <4 x i32> %b, <4 x i32> %c, i32 %d) noinline {
  %r = call <4 x i32> @llvm.vp.merge.v4i32(<4 x i1> %a, <4 x i32> %b, <4 x i32> %c, i32 %d)
  ret <4 x i32> %r
}

define i32 @try.vp.reduce.add.v4i32(i32 %a, <4 x i32> %b, <4 x i1> %c, i32 %d) noinline {
  %r = call i32 @llvm.vp.reduce.add.v4i32(i32 %a, <4 x i32> %b, <4 x i1> %c, i32 %d)
  ret i32 %r
}

define <4 x i1> @try.vp.icmp.v4i32(<4 x i32> %a, <4 x i32> %b) noinline {
  %r = call <4 x i1> @llvm.vp.icmp.v4i32(<4 x i32> %a, <4 x i32> %b, metadata !"slt", <4 x i1> splat (i1 true), i32 4)
  ret <4 x i1> %r
}

define i32 @try.vp.cttz.elts.i32.v4i32(<4 x i32> %a, <4 x i1> %c, i32 %d) noinline {
  %r = call i32 @llvm.vp.cttz.elts.i32.v4i32(<4 x i32> %a, i1 false, <4 x i1> %c, i32 %d)
  ret i32 %r
}

define <4 x i32> @try.vp.reverse.v4i32(<4 x i32> %a, <4 x i1> %b, i32 %c) noinline {
  %r = call <4 x i32> @llvm.experimental.vp.reverse.v4i32(<4 x i32> %a, <4 x i1> %b, i32 %c)
  ret <4 x i32> %r
}

define i32 @main() {
  %r1 = call <4 x i32> @try.vp.add.v4i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 5, i32 6, i32 7, i32 8>, <4 x i1> splat (i1 true), i32 4)
  %r1.got = bitcast <4 x i32> %r1 to i128
  %r1.want = bitcast <4 x i32> <i32 6, i32 8, i32 10, i32 12> to i128
  %r1.ok = icmp eq i128 %r1.got, %r1.want
  call void @check(i1 %r1.ok)
  %r2 = call <4 x i32> @try.vp.merge.v4i32(<4 x i1> <i1 true, i1 false, i1 true, i1 true>, <4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 5, i32 6, i32 7, i32 8>, i32 3)
  %r2.got = bitcast <4 x i32> %r2 to i128
  %r2.want = bitcast <4 x i32> <i32 1, i32 6, i32 3, i32 8> to i128
  %r2.ok = icmp eq i128 %r2.got, %r2.want
  call void @check(i1 %r2.ok)
  %r3 = call i32 @try.vp.reduce.add.v4i32(i32 100, <4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i1> <i1 true, i1 false, i1 true, i1 true>, i32 3)
  %r3.ok = icmp eq i32 %r3, 104
  call void @check(i1 %r3.ok)
  %r4 = call <4 x i1> @try.vp.icmp.v4i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> splat (i32 3))
  %r4.got = bitcast <4 x i1> %r4 to i4
  %r4.want = bitcast <4 x i1> <i1 true, i1 true, i1 false, i1 false> to i4
  %r4.ok = icmp eq i4 %r4.got, %r4.want
  call void @check(i1 %r4.ok)
  %r5 = call i32 @try.vp.cttz.elts.i32.v4i32(<4 x i32> <i32 0, i32 1, i32 0, i32 1>, <4 x i1> <i1 true, i1 false, i1 true, i1 true>, i32 3)
  %r5.ok = icmp eq i32 %r5, 3
  call void @check(i1 %r5.ok)
  %r6 = call <4 x i32> @try.vp.reverse.v4i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i1> splat (i1 true), i32 4)
  %r6.got = bitcast <4 x i32> %r6 to i128
  %r6.want = bitcast <4 x i32> <i32 4, i32 3, i32 2, i32 1> to i128
  %r6.ok = icmp eq i128 %r6.got, %r6.want
  call void @check(i1 %r6.ok)
  ret i32 0
}

@checks = internal global i32 0

declare void @exit(i32)
declare <4 x i32> @llvm.vp.add.v4i32(<4 x i32>, <4 x i32>, <4 x i1>, i32)
declare <4 x i32> @llvm.vp.merge.v4i32(<4 x i1>, <4 x i32>, <4 x i32>, i32)
declare i32 @llvm.vp.reduce.add.v4i32(i32, <4 x i32>, <4 x i1>, i32)
declare <4 x i1> @llvm.vp.icmp.v4i32(<4 x i32>, <4 x i32>, metadata, <4 x i1>, i32)
declare i32 @llvm.vp.cttz.elts.i32.v4i32(<4 x i32>, i1, <4 x i1>, i32)
declare <4 x i32> @llvm.experimental.vp.reverse.v4i32(<4 x i32>, <4 x i1>, i32)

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
