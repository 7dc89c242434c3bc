; Integers and floats stay in their registers across callees that preserve them, though those call C and return values.

@cell = global i64 3
@real = global double 1.5
@format = constant [12 x i8] c"%g %g %ld%d\00"
@buffer = global [64 x i8] zeroinitializer

declare i32 @sprintf(ptr, ptr, ...)

define i64 @scramble(i64 %x) noinline {
  call i32 (ptr, ptr, ...) @sprintf(ptr @buffer, ptr @format, double 7.25, double 9.5, i64 %x, i32 1)
  %r = add i64 %x, 1
  ret i64 %r
}

define coldcc i64 @cold(i64 %x) noinline {
  %r = call i64 @scramble(i64 %x)
  ret i64 %r
}

define preserve_allcc double @all(i64 %x) noinline {
  %n = call i64 @scramble(i64 %x)
  %r = sitofp i64 %n to double
  ret double %r
}

define preserve_mostcc { i64, i64 } @most(i64 %x) noinline {
  %n = call i64 @scramble(i64 %x)
  %r = insertvalue { i64, i64 } { i64 10, i64 poison }, i64 %n, 1
  ret { i64, i64 } %r
}

define preserve_nonecc i64 @none(i64 %x, i64 %y) noinline {
  %n = call i64 @scramble(i64 %x)
  %r = mul i64 %n, %y
  ret i64 %r
}

define i32 @main() {
  %a = load volatile i64, ptr @cell
  %b = load volatile i64, ptr @cell
  %c = load volatile i64, ptr @cell
  %x = load volatile double, ptr @real
  %y = load volatile double, ptr @real
  %four = call coldcc i64 @cold(i64 %a)
  %five = call preserve_allcc double @all(i64 %four)
  %xy = fmul double %x, %y
  %scaled = fmul double %xy, %five
  %eleven = fptosi double %scaled to i64
  %pair = call preserve_mostcc { i64, i64 } @most(i64 %eleven)
  %ten = extractvalue { i64, i64 } %pair, 0
  %twelve = extractvalue { i64, i64 } %pair, 1
  %product = call preserve_nonecc i64 @none(i64 %twelve, i64 %ten)
  %ab = mul i64 %a, %b
  %abc = mul i64 %ab, %c
  %most = add i64 %abc, %product
  %total = add i64 %most, %four
  %wrong = icmp ne i64 %total, 161
  %status = zext i1 %wrong to i32
  ret i32 %status
}
