; Sizes of objects, masked pointers, and transfers element by element.

@numbers = global [4 x i16] [i16 1, i16 2, i16 3, i16 4], align 8
@unknown = weak global [4 x i16] zeroinitializer

define i32 @main() {
  %local = alloca [10 x i8]
  %inside = getelementptr i8, ptr %local, i64 3
  %c1 = call i64 @llvm.objectsize.i64.p0(ptr %inside, i1 false, i1 true, i1 false)
  %c1.ok = icmp eq i64 %c1, 7
  call void @check(i1 %c1.ok)
  %c2 = call i64 @llvm.objectsize.i64.p0(ptr @unknown, i1 false, i1 true, i1 false)
  %c2.ok = icmp eq i64 %c2, -1
  call void @check(i1 %c2.ok)
  %second = getelementptr i16, ptr @numbers, i64 1
  %aligned = call ptr @llvm.ptrmask.p0.i64(ptr %second, i64 -8)
  %c3 = icmp eq ptr %aligned, @numbers
  %c3.ok = icmp eq i1 %c3, true
  call void @check(i1 %c3.ok)
  call void @llvm.memmove.element.unordered.atomic.p0.p0.i32(ptr align 2 %second, ptr align 2 @numbers, i32 6, i32 2)
  %c4 = load <4 x i16>, ptr @numbers
  %c4.got = bitcast <4 x i16> %c4 to i64
  %c4.want = bitcast <4 x i16> <i16 1, i16 1, i16 2, i16 3> to i64
  %c4.ok = icmp eq i64 %c4.got, %c4.want
  call void @check(i1 %c4.ok)
  call void @llvm.memset.element.unordered.atomic.p0.i32(ptr align 2 %second, i8 1, i32 4, i32 2)
  call void @llvm.experimental.memset.pattern.p0.i16.i64(ptr @numbers, i16 9, i64 2, i1 false)
  %c5 = load <4 x i16>, ptr @numbers
  %c5.got = bitcast <4 x i16> %c5 to i64
  %c5.want = bitcast <4 x i16> <i16 9, i16 9, i16 257, i16 3> to i64
  %c5.ok = icmp eq i64 %c5.got, %c5.want
  call void @check(i1 %c5.ok)
  ret i32 0
}

@checks = internal global i32 0

declare void @exit(i32)
declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
declare void @llvm.memmove.element.unordered.atomic.p0.p0.i32(ptr, ptr, i32, i32)
declare void @llvm.memset.element.unordered.atomic.p0.i32(ptr, i8, i32, i32)
declare void @llvm.experimental.memset.pattern.p0.i16.i64(ptr, i16, i64, i1)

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
