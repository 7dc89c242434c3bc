; Constrained operations follow the rounding mode, and raise their exceptions though nothing uses their results.
; targets: x86_64 aarch64 riscv64 armv7
; link: -lm

declare i32 @fetestexcept(i32)
declare i32 @feclearexcept(i32)

define i32 @main() strictfp {
  %saved = call i256 @llvm.get.fpenv.i256() strictfp
  call void @llvm.set.rounding(i32 2) strictfp
  %c1 = call double @llvm.experimental.constrained.fadd.f64(double 1.0, double 1.0e-30, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %c1.got = bitcast double %c1 to i64
  %c1.want = bitcast double 0x3FF0000000000001 to i64
  %c1.ok = icmp eq i64 %c1.got, %c1.want
  call void @check(i1 %c1.ok)
  call void @llvm.set.fpenv.i256(i256 %saved) strictfp
  %c2 = call double @llvm.experimental.constrained.fadd.f64(double 1.0, double 1.0e-30, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %c2.got = bitcast double %c2 to i64
  %c2.want = bitcast double 1.0 to i64
  %c2.ok = icmp eq i64 %c2.got, %c2.want
  call void @check(i1 %c2.ok)

  ; Only the signaling comparison raises an exception for a quiet NaN.
  call i32 @feclearexcept(i32 -1) strictfp
  call i1 @llvm.experimental.constrained.fcmp.f64(double 0x7FF8000000000000, double 1.0, metadata !"olt", metadata !"fpexcept.strict") strictfp
  call i1 @llvm.experimental.constrained.fcmps.f64(double 2.0, double 1.0, metadata !"olt", metadata !"fpexcept.strict") strictfp
  %c3 = call i32 @fetestexcept(i32 -1) strictfp
  %c3.ok = icmp eq i32 %c3, 0
  call void @check(i1 %c3.ok)
  call i1 @llvm.experimental.constrained.fcmps.f64(double 0x7FF8000000000000, double 1.0, metadata !"olt", metadata !"fpexcept.strict") strictfp
  %c4 = call i32 @fetestexcept(i32 -1) strictfp
  %c4.ok = icmp ne i32 %c4, 0
  call void @check(i1 %c4.ok)
  ret i32 0
}

@checks = internal global i32 0

declare void @exit(i32)
declare i256 @llvm.get.fpenv.i256()
declare void @llvm.set.rounding(i32)
declare double @llvm.experimental.constrained.fadd.f64(double, double, metadata, metadata)
declare void @llvm.set.fpenv.i256(i256)
declare i1 @llvm.experimental.constrained.fcmp.f64(double, double, metadata, metadata)
declare i1 @llvm.experimental.constrained.fcmps.f64(double, double, metadata, metadata)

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
