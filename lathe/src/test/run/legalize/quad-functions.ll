; Functions of fp128 with integer operands or results. ARM's libraries have none of them.
define i1 @is(fp128 %actual, double %expected) noinline {
  %wide = fpext double %expected to fp128
  %same = fcmp oeq fp128 %actual, %wide
  ret i1 %same
}

define fp128 @scale(fp128 %value, i32 %power) noinline {
  %result = call fp128 @llvm.ldexp(fp128 %value, i32 %power)
  ret fp128 %result
}

define i32 @check(double %given, i32 %power) noinline {
  %value = fpext double %given to fp128
  %raised = call fp128 @llvm.powi(fp128 %value, i32 %power)
  %ok1 = call i1 @is(fp128 %raised, double -15.625)
  %away = call i64 @llvm.llround(fp128 %value)
  %ok2 = icmp eq i64 %away, -3
  %even = call i32 @llvm.lrint(fp128 %value)
  %ok3 = icmp eq i32 %even, -2
  ; Two and a half times the least number is a tie, which goes to twice that number.
  %tiny = call fp128 @scale(fp128 %value, i32 -16494)
  %back = call fp128 @scale(fp128 %tiny, i32 16494)
  %ok4 = call i1 @is(fp128 %back, double -2.0)
  %huge = call fp128 @scale(fp128 %value, i32 2147483647)
  %ok5 = call i1 @is(fp128 %huge, double 0xFFF0000000000000)
  %gone = call fp128 @scale(fp128 %value, i32 -2147483648)
  %ok6 = call i1 @is(fp128 %gone, double 0.0)
  %from6 = select i1 %ok6, i32 0, i32 6
  %from5 = select i1 %ok5, i32 %from6, i32 5
  %from4 = select i1 %ok4, i32 %from5, i32 4
  %from3 = select i1 %ok3, i32 %from4, i32 3
  %from2 = select i1 %ok2, i32 %from3, i32 2
  %from1 = select i1 %ok1, i32 %from2, i32 1
  ret i32 %from1
}

define i32 @main() {
  %status = call i32 @check(double -2.5, i32 3)
  ret i32 %status
}
