; A lane that is masked off is not accessed, though its address is null.

@numbers = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@mask = global <4 x i1> <i1 false, i1 true, i1 true, i1 false>

define i32 @main() {
  %mask = load volatile <4 x i1>, ptr @mask
  %c1 = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 @numbers, <4 x i1> %mask, <4 x i32> splat (i32 9))
  %c1.got = bitcast <4 x i32> %c1 to i128
  %c1.want = bitcast <4 x i32> <i32 9, i32 2, i32 3, i32 9> to i128
  %c1.ok = icmp eq i128 %c1.got, %c1.want
  call void @check(i1 %c1.ok)
  %c2 = call <4 x i32> @llvm.masked.expandload.v4i32(ptr @numbers, <4 x i1> %mask, <4 x i32> splat (i32 9))
  %c2.got = bitcast <4 x i32> %c2 to i128
  %c2.want = bitcast <4 x i32> <i32 9, i32 1, i32 2, i32 9> to i128
  %c2.ok = icmp eq i128 %c2.got, %c2.want
  call void @check(i1 %c2.ok)
  %all = getelementptr i32, ptr @numbers, <4 x i32> <i32 0, i32 3, i32 0, i32 0>
  %pointers = select <4 x i1> %mask, <4 x ptr> %all, <4 x ptr> zeroinitializer
  %c3 = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %pointers, <4 x i1> %mask, <4 x i32> zeroinitializer)
  %c3.got = bitcast <4 x i32> %c3 to i128
  %c3.want = bitcast <4 x i32> <i32 0, i32 4, i32 1, i32 0> to i128
  %c3.ok = icmp eq i128 %c3.got, %c3.want
  call void @check(i1 %c3.ok)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> <i32 5, i32 6, i32 7, i32 8>, ptr align 4 @numbers, <4 x i1> %mask)
  %c4 = load <4 x i32>, ptr @numbers, align 4
  %c4.got = bitcast <4 x i32> %c4 to i128
  %c4.want = bitcast <4 x i32> <i32 1, i32 6, i32 7, i32 4> to i128
  %c4.ok = icmp eq i128 %c4.got, %c4.want
  call void @check(i1 %c4.ok)
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> <i32 5, i32 6, i32 7, i32 8>, <4 x ptr> align 4 %pointers, <4 x i1> %mask)
  %c5 = load <4 x i32>, ptr @numbers, align 4
  %c5.got = bitcast <4 x i32> %c5 to i128
  %c5.want = bitcast <4 x i32> <i32 7, i32 6, i32 7, i32 6> to i128
  %c5.ok = icmp eq i128 %c5.got, %c5.want
  call void @check(i1 %c5.ok)
  call void @llvm.masked.compressstore.v4i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr @numbers, <4 x i1> %mask)
  %c6 = load <4 x i32>, ptr @numbers, align 4
  %c6.got = bitcast <4 x i32> %c6 to i128
  %c6.want = bitcast <4 x i32> <i32 2, i32 3, i32 7, i32 6> to i128
  %c6.ok = icmp eq i128 %c6.got, %c6.want
  call void @check(i1 %c6.ok)
  ret i32 0
}

@checks = internal global i32 0

declare void @exit(i32)
declare <4 x i32> @llvm.masked.load.v4i32.p0(ptr, <4 x i1>, <4 x i32>)
declare <4 x i32> @llvm.masked.expandload.v4i32(ptr, <4 x i1>, <4 x i32>)
declare <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr>, <4 x i1>, <4 x i32>)
declare void @llvm.masked.store.v4i32.p0(<4 x i32>, ptr, <4 x i1>)
declare void @llvm.masked.scatter.v4i32.v4p0(<4 x i32>, <4 x ptr>, <4 x i1>)
declare void @llvm.masked.compressstore.v4i32(<4 x i32>, ptr, <4 x i1>)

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
