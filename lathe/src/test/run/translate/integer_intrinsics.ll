; The integer intrinsics that translation expands.

define i32 @try.scmp.i32.i64(i64 %a, i64 %b) noinline {
  %r = call i32 @llvm.scmp.i32.i64(i64 %a, i64 %b)
  ret i32 %r
}

define i2 @try.ucmp.i2.i8(i8 %a, i8 %b) noinline {
  %r = call i2 @llvm.ucmp.i2.i8(i8 %a, i8 %b)
  ret i2 %r
}

define <2 x i8> @try.scmp.v2i8.v2i32(<2 x i32> %a, <2 x i32> %b) noinline {
  %r = call <2 x i8> @llvm.scmp.v2i8.v2i32(<2 x i32> %a, <2 x i32> %b)
  ret <2 x i8> %r
}

define i8 @try.smul.fix.i8(i8 %a, i8 %b) noinline {
  %r = call i8 @llvm.smul.fix.i8(i8 %a, i8 %b, i32 4)
  ret i8 %r
}

define i8 @try.smul.fix.sat.i8(i8 %a, i8 %b) noinline {
  %r = call i8 @llvm.smul.fix.sat.i8(i8 %a, i8 %b, i32 4)
  ret i8 %r
}

define i32 @try.umul.fix.i32(i32 %a, i32 %b) noinline {
  %r = call i32 @llvm.umul.fix.i32(i32 %a, i32 %b, i32 32)
  ret i32 %r
}

define i64 @try.umul.fix.sat.i64(i64 %a, i64 %b) noinline {
  %r = call i64 @llvm.umul.fix.sat.i64(i64 %a, i64 %b, i32 2)
  ret i64 %r
}

define i16 @try.sdiv.fix.i16(i16 %a, i16 %b) noinline {
  %r = call i16 @llvm.sdiv.fix.i16(i16 %a, i16 %b, i32 8)
  ret i16 %r
}

define i8 @try.sdiv.fix.sat.i8(i8 %a, i8 %b) noinline {
  %r = call i8 @llvm.sdiv.fix.sat.i8(i8 %a, i8 %b, i32 0)
  ret i8 %r
}

define i8 @try.udiv.fix.i8(i8 %a, i8 %b) noinline {
  %r = call i8 @llvm.udiv.fix.i8(i8 %a, i8 %b, i32 1)
  ret i8 %r
}

define i8 @try.udiv.fix.sat.i8(i8 %a, i8 %b) noinline {
  %r = call i8 @llvm.udiv.fix.sat.i8(i8 %a, i8 %b, i32 4)
  ret i8 %r
}

define i8 @try.clmul.i8(i8 %a, i8 %b) noinline {
  %r = call i8 @llvm.clmul.i8(i8 %a, i8 %b)
  ret i8 %r
}

define i8 @try.abs.i8(i8 %a) noinline {
  %r = call i8 @llvm.abs.i8(i8 %a, i1 false)
  ret i8 %r
}

define i32 @main() {
  %r1 = call i32 @try.scmp.i32.i64(i64 -5, i64 3)
  %r1.ok = icmp eq i32 %r1, -1
  call void @check(i1 %r1.ok)
  %r2 = call i2 @try.ucmp.i2.i8(i8 -5, i8 3)
  %r2.ok = icmp eq i2 %r2, 1
  call void @check(i1 %r2.ok)
  %r3 = call i2 @try.ucmp.i2.i8(i8 3, i8 3)
  %r3.ok = icmp eq i2 %r3, 0
  call void @check(i1 %r3.ok)
  %r4 = call <2 x i8> @try.scmp.v2i8.v2i32(<2 x i32> <i32 1, i32 -7>, <2 x i32> <i32 0, i32 2>)
  %r4.got = bitcast <2 x i8> %r4 to i16
  %r4.want = bitcast <2 x i8> <i8 1, i8 -1> to i16
  %r4.ok = icmp eq i16 %r4.got, %r4.want
  call void @check(i1 %r4.ok)
  %r5 = call i8 @try.smul.fix.i8(i8 24, i8 -40)
  %r5.ok = icmp eq i8 %r5, -60
  call void @check(i1 %r5.ok)
  %r6 = call i8 @try.smul.fix.sat.i8(i8 127, i8 -128)
  %r6.ok = icmp eq i8 %r6, -128
  call void @check(i1 %r6.ok)
  %r7 = call i32 @try.umul.fix.i32(i32 -2147483648, i32 -2147483648)
  %r7.ok = icmp eq i32 %r7, 1073741824
  call void @check(i1 %r7.ok)
  %r8 = call i64 @try.umul.fix.sat.i64(i64 -1, i64 8)
  %r8.ok = icmp eq i64 %r8, -1
  call void @check(i1 %r8.ok)
  %r9 = call i16 @try.sdiv.fix.i16(i16 -768, i16 512)
  %r9.ok = icmp eq i16 %r9, -384
  call void @check(i1 %r9.ok)
  %r10 = call i8 @try.sdiv.fix.sat.i8(i8 -128, i8 -1)
  %r10.ok = icmp eq i8 %r10, 127
  call void @check(i1 %r10.ok)
  %r11 = call i8 @try.udiv.fix.i8(i8 3, i8 2)
  %r11.ok = icmp eq i8 %r11, 3
  call void @check(i1 %r11.ok)
  %r12 = call i8 @try.udiv.fix.sat.i8(i8 200, i8 1)
  %r12.ok = icmp eq i8 %r12, -1
  call void @check(i1 %r12.ok)
  %r13 = call i8 @try.clmul.i8(i8 7, i8 -125)
  %r13.ok = icmp eq i8 %r13, -119
  call void @check(i1 %r13.ok)
  %r14 = call i8 @try.abs.i8(i8 -128)
  %r14.ok = icmp eq i8 %r14, -128
  call void @check(i1 %r14.ok)
  ret i32 0
}

@checks = internal global i32 0

declare void @exit(i32)
declare i32 @llvm.scmp.i32.i64(i64, i64)
declare i2 @llvm.ucmp.i2.i8(i8, i8)
declare <2 x i8> @llvm.scmp.v2i8.v2i32(<2 x i32>, <2 x i32>)
declare i8 @llvm.smul.fix.i8(i8, i8, i32)
declare i8 @llvm.smul.fix.sat.i8(i8, i8, i32)
declare i32 @llvm.umul.fix.i32(i32, i32, i32)
declare i64 @llvm.umul.fix.sat.i64(i64, i64, i32)
declare i16 @llvm.sdiv.fix.i16(i16, i16, i32)
declare i8 @llvm.sdiv.fix.sat.i8(i8, i8, i32)
declare i8 @llvm.udiv.fix.i8(i8, i8, i32)
declare i8 @llvm.udiv.fix.sat.i8(i8, i8, i32)
declare i8 @llvm.clmul.i8(i8, i8)
declare i8 @llvm.abs.i8(i8, i1)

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
