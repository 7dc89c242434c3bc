; The float intrinsics that translation expands, or leaves to the maths library.
; link: -lm

define { double, i32 } @try.frexp.f64.i32(double %a) noinline {
  %r = call { double, i32 } @llvm.frexp.f64.i32(double %a)
  ret { double, i32 } %r
}

define { float, i32 } @try.frexp.f32.i32(float %a) noinline {
  %r = call { float, i32 } @llvm.frexp.f32.i32(float %a)
  ret { float, i32 } %r
}

define { double, i32 } @try.frexp.least.i32(double %a) noinline {
  %r = call { double, i32 } @llvm.frexp.f64.i32(double %a)
  ret { double, i32 } %r
}

define { double, double } @try.modf.f64(double %a) noinline {
  %r = call { double, double } @llvm.modf.f64(double %a)
  ret { double, double } %r
}

define { float, float } @try.modf.f32(float %a) noinline {
  %r = call { float, float } @llvm.modf.f32(float %a)
  ret { float, float } %r
}

define { double, double } @try.sincos.f64(double %a) noinline {
  %r = call { double, double } @llvm.sincos.f64(double %a)
  ret { double, double } %r
}

define float @try.ldexp.f32.i32(float %a, i32 %b) noinline {
  %r = call float @llvm.ldexp.f32.i32(float %a, i32 %b)
  ret float %r
}

define <2 x double> @try.powi.v2f64.i32(<2 x double> %a, i32 %b) noinline {
  %r = call <2 x double> @llvm.powi.v2f64.i32(<2 x double> %a, i32 %b)
  ret <2 x double> %r
}

define i32 @try.lround.i32.f64(double %a) noinline {
  %r = call i32 @llvm.lround.i32.f64(double %a)
  ret i32 %r
}

define i64 @try.llrint.i64.f32(float %a) noinline {
  %r = call i64 @llvm.llrint.i64.f32(float %a)
  ret i64 %r
}

define i1 @try.is.fpclass.f64(double %a) noinline {
  %r = call i1 @llvm.is.fpclass.f64(double %a, i32 32)
  ret i1 %r
}

define i32 @main() {
  %r1 = call { double, i32 } @try.frexp.f64.i32(double -12.0)
  %r1.0 = extractvalue { double, i32 } %r1, 0
  %r1.0.got = bitcast double %r1.0 to i64
  %r1.0.want = bitcast double -0.75 to i64
  %r1.0.ok = icmp eq i64 %r1.0.got, %r1.0.want
  call void @check(i1 %r1.0.ok)
  %r1.1 = extractvalue { double, i32 } %r1, 1
  %r1.1.ok = icmp eq i32 %r1.1, 4
  call void @check(i1 %r1.1.ok)
  %r2 = call { double, i32 } @try.frexp.f64.i32(double 0x0000000000000003)
  %r2.0 = extractvalue { double, i32 } %r2, 0
  %r2.0.got = bitcast double %r2.0 to i64
  %r2.0.want = bitcast double 0.75 to i64
  %r2.0.ok = icmp eq i64 %r2.0.got, %r2.0.want
  call void @check(i1 %r2.0.ok)
  %r2.1 = extractvalue { double, i32 } %r2, 1
  %r2.1.ok = icmp eq i32 %r2.1, -1072
  call void @check(i1 %r2.1.ok)
  %r3 = call { double, i32 } @try.frexp.f64.i32(double -0.0)
  %r3.0 = extractvalue { double, i32 } %r3, 0
  %r3.0.got = bitcast double %r3.0 to i64
  %r3.0.want = bitcast double -0.0 to i64
  %r3.0.ok = icmp eq i64 %r3.0.got, %r3.0.want
  call void @check(i1 %r3.0.ok)
  %r3.1 = extractvalue { double, i32 } %r3, 1
  %r3.1.ok = icmp eq i32 %r3.1, 0
  call void @check(i1 %r3.1.ok)
  %r4 = call { float, i32 } @try.frexp.f32.i32(float 0x36A0000000000000)
  %r4.0 = extractvalue { float, i32 } %r4, 0
  %r4.0.got = bitcast float %r4.0 to i32
  %r4.0.want = bitcast float 0.5 to i32
  %r4.0.ok = icmp eq i32 %r4.0.got, %r4.0.want
  call void @check(i1 %r4.0.ok)
  %r4.1 = extractvalue { float, i32 } %r4, 1
  %r4.1.ok = icmp eq i32 %r4.1, -148
  call void @check(i1 %r4.1.ok)
  %r5 = call { double, i32 } @try.frexp.least.i32(double 0x0000000000000001)
  %r5.0 = extractvalue { double, i32 } %r5, 0
  %r5.0.got = bitcast double %r5.0 to i64
  %r5.0.want = bitcast double 0.5 to i64
  %r5.0.ok = icmp eq i64 %r5.0.got, %r5.0.want
  call void @check(i1 %r5.0.ok)
  %r5.1 = extractvalue { double, i32 } %r5, 1
  %r5.1.ok = icmp eq i32 %r5.1, -1073
  call void @check(i1 %r5.1.ok)
  %r6 = call { double, double } @try.modf.f64(double -2.5)
  %r6.0 = extractvalue { double, double } %r6, 0
  %r6.0.got = bitcast double %r6.0 to i64
  %r6.0.want = bitcast double -0.5 to i64
  %r6.0.ok = icmp eq i64 %r6.0.got, %r6.0.want
  call void @check(i1 %r6.0.ok)
  %r6.1 = extractvalue { double, double } %r6, 1
  %r6.1.got = bitcast double %r6.1 to i64
  %r6.1.want = bitcast double -2.0 to i64
  %r6.1.ok = icmp eq i64 %r6.1.got, %r6.1.want
  call void @check(i1 %r6.1.ok)
  %r7 = call { double, double } @try.modf.f64(double -3.0)
  %r7.0 = extractvalue { double, double } %r7, 0
  %r7.0.got = bitcast double %r7.0 to i64
  %r7.0.want = bitcast double -0.0 to i64
  %r7.0.ok = icmp eq i64 %r7.0.got, %r7.0.want
  call void @check(i1 %r7.0.ok)
  %r7.1 = extractvalue { double, double } %r7, 1
  %r7.1.got = bitcast double %r7.1 to i64
  %r7.1.want = bitcast double -3.0 to i64
  %r7.1.ok = icmp eq i64 %r7.1.got, %r7.1.want
  call void @check(i1 %r7.1.ok)
  %r8 = call { float, float } @try.modf.f32(float 0x7FF0000000000000)
  %r8.0 = extractvalue { float, float } %r8, 0
  %r8.0.got = bitcast float %r8.0 to i32
  %r8.0.want = bitcast float 0.0 to i32
  %r8.0.ok = icmp eq i32 %r8.0.got, %r8.0.want
  call void @check(i1 %r8.0.ok)
  %r8.1 = extractvalue { float, float } %r8, 1
  %r8.1.got = bitcast float %r8.1 to i32
  %r8.1.want = bitcast float 0x7FF0000000000000 to i32
  %r8.1.ok = icmp eq i32 %r8.1.got, %r8.1.want
  call void @check(i1 %r8.1.ok)
  %r9 = call { double, double } @try.sincos.f64(double 0.0)
  %r9.0 = extractvalue { double, double } %r9, 0
  %r9.0.got = bitcast double %r9.0 to i64
  %r9.0.want = bitcast double 0.0 to i64
  %r9.0.ok = icmp eq i64 %r9.0.got, %r9.0.want
  call void @check(i1 %r9.0.ok)
  %r9.1 = extractvalue { double, double } %r9, 1
  %r9.1.got = bitcast double %r9.1 to i64
  %r9.1.want = bitcast double 1.0 to i64
  %r9.1.ok = icmp eq i64 %r9.1.got, %r9.1.want
  call void @check(i1 %r9.1.ok)
  %r10 = call float @try.ldexp.f32.i32(float 1.5, i32 4)
  %r10.got = bitcast float %r10 to i32
  %r10.want = bitcast float 24.0 to i32
  %r10.ok = icmp eq i32 %r10.got, %r10.want
  call void @check(i1 %r10.ok)
  %r11 = call <2 x double> @try.powi.v2f64.i32(<2 x double> <double 2.0, double -3.0>, i32 3)
  %r11.got = bitcast <2 x double> %r11 to i128
  %r11.want = bitcast <2 x double> <double 8.0, double -27.0> to i128
  %r11.ok = icmp eq i128 %r11.got, %r11.want
  call void @check(i1 %r11.ok)
  %r12 = call i32 @try.lround.i32.f64(double -2.5)
  %r12.ok = icmp eq i32 %r12, -3
  call void @check(i1 %r12.ok)
  %r13 = call i64 @try.llrint.i64.f32(float 2.5)
  %r13.ok = icmp eq i64 %r13, 2
  call void @check(i1 %r13.ok)
  %r14 = call i1 @try.is.fpclass.f64(double -0.0)
  %r14.ok = icmp eq i1 %r14, true
  call void @check(i1 %r14.ok)
  ret i32 0
}

@checks = internal global i32 0

declare void @exit(i32)
declare { double, i32 } @llvm.frexp.f64.i32(double)
declare { float, i32 } @llvm.frexp.f32.i32(float)
declare { double, double } @llvm.modf.f64(double)
declare { float, float } @llvm.modf.f32(float)
declare { double, double } @llvm.sincos.f64(double)
declare float @llvm.ldexp.f32.i32(float, i32)
declare <2 x double> @llvm.powi.v2f64.i32(<2 x double>, i32)
declare i32 @llvm.lround.i32.f64(double)
declare i64 @llvm.llrint.i64.f32(float)
declare i1 @llvm.is.fpclass.f64(double, i32)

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
