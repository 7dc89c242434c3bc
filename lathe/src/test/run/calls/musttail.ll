; musttail permutes stack arguments, exchanges byval ones, returns through memory and forwards variadic arguments.

define i64 @rotate(i64 %n, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %x, i64 %y, i64 %z) noinline {
  %done = icmp eq i64 %n, 0
  br i1 %done, label %end, label %more
end:
  %x100 = mul i64 %x, 100
  %y10 = mul i64 %y, 10
  %xy = add i64 %x100, %y10
  %xyz = add i64 %xy, %z
  ret i64 %xyz
more:
  %less = sub i64 %n, 1
  %r = musttail call i64 @rotate(i64 %less, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %y, i64 %z, i64 %x)
  ret i64 %r
}

define i64 @exchange(ptr byval([3 x i64]) align 8 %p, ptr byval([3 x i64]) align 8 %q, i64 %n) noinline {
  %done = icmp eq i64 %n, 0
  br i1 %done, label %end, label %more
end:
  %last = getelementptr i64, ptr %q, i64 2
  %high = load i64, ptr %p
  %low = load i64, ptr %last
  %tens = mul i64 %high, 10
  %both = add i64 %tens, %low
  ret i64 %both
more:
  %less = sub i64 %n, 1
  %r = musttail call i64 @exchange(ptr byval([3 x i64]) align 8 %q, ptr byval([3 x i64]) align 8 %p, i64 %less)
  ret i64 %r
}

define [5 x i64] @large(i64 %n) noinline {
  %done = icmp eq i64 %n, 0
  br i1 %done, label %end, label %more
end:
  ret [5 x i64] [i64 1, i64 2, i64 3, i64 4, i64 5]
more:
  %less = sub i64 %n, 1
  %r = musttail call [5 x i64] @large(i64 %less)
  ret [5 x i64] %r
}

define i32 @thunk(ptr %buffer, ptr %format, ...) noinline {
  %text = call i32 (ptr, ptr, ...) @sprintf(ptr %buffer, ptr %format, i32 0, double 0.0, i32 0, i32 0, i32 0, i32 0)
  %r = musttail call i32 (ptr, ptr, ...) @sprintf(ptr %buffer, ptr %format, ...)
  ret i32 %r
}

@first = constant [3 x i64] [i64 1, i64 2, i64 3]
@second = constant [3 x i64] [i64 4, i64 5, i64 6]
@format = constant [16 x i8] c"%d %g %d%d%d %d\00"
@expected = constant [12 x i8] c"1 2.5 345 6\00"

declare i32 @sprintf(ptr, ptr, ...)
declare i32 @strcmp(ptr, ptr)

define i32 @main() {
check1:
  %buffer = alloca [64 x i8]
  %got1 = call i64 @rotate(i64 10000000, i64 0, i64 0, i64 0, i64 0, i64 0, i64 1, i64 2, i64 3)
  %ok1 = icmp eq i64 %got1, 231
  br i1 %ok1, label %check2, label %fail
check2:
  %got2 = call i64 @exchange(ptr byval([3 x i64]) align 8 @first, ptr byval([3 x i64]) align 8 @second, i64 1000001)
  %ok2 = icmp eq i64 %got2, 43
  br i1 %ok2, label %check3, label %fail
check3:
  %all = call [5 x i64] @large(i64 10000000)
  %got3 = extractvalue [5 x i64] %all, 4
  %ok3 = icmp eq i64 %got3, 5
  br i1 %ok3, label %check4, label %fail
check4:
  call i32 (ptr, ptr, ...) @thunk(ptr %buffer, ptr @format, i32 1, double 2.5, i32 3, i32 4, i32 5, i32 6)
  %got4 = call i32 @strcmp(ptr %buffer, ptr @expected)
  %ok4 = icmp eq i32 %got4, 0
  br i1 %ok4, label %pass, label %fail
pass:
  ret i32 0
fail:
  %which = phi i32 [ 1, %check1 ], [ 2, %check2 ], [ 3, %check3 ], [ 4, %check4 ]
  ret i32 %which
}
