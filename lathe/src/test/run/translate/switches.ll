; Tables, bit tests and trees, at the ends of their ranges and beside them.

define i32 @bytes(i8 %x) noinline {
entry:
  switch i8 %x, label %other [
    i8 -128, label %end
    i8 -127, label %to2
    i8 -126, label %to3
    i8 -124, label %to4
    i8 -123, label %end
    i8 0, label %to2
    i8 125, label %to3
    i8 126, label %to3
    i8 127, label %to5
  ]
to2:
  br label %end
to3:
  br label %end
to4:
  br label %end
to5:
  br label %end
end:
  %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %to2 ], [ 3, %to3 ], [ 4, %to4 ], [ 5, %to5 ]
  ret i32 %r
other:
  ret i32 0
}

define i32 @bits(i32 %x) noinline {
entry:
  switch i32 %x, label %other [
    i32 9, label %end
    i32 10, label %end
    i32 13, label %end
    i32 32, label %end
    i32 44, label %to2
    i32 59, label %to2
    i32 63, label %to2
  ]
to2:
  br label %end
end:
  %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 2, %to2 ]
  ret i32 %r
other:
  ret i32 0
}

define i32 @padded(i16 %x) noinline {
entry:
  switch i16 %x, label %other [
    i16 1, label %end
    i16 2, label %to2
    i16 3, label %to3
    i16 5, label %to4
    i16 6, label %end
    i16 1000, label %to2
  ]
to2:
  br label %end
to3:
  br label %end
to4:
  br label %end
end:
  %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %to2 ], [ 3, %to3 ], [ 4, %to4 ]
  ret i32 %r
other:
  ret i32 0
}

define i32 @extremes(i64 %x) noinline {
entry:
  switch i64 %x, label %other [
    i64 -9223372036854775808, label %end
    i64 -1099511627776, label %to2
    i64 -1, label %to3
    i64 4294967296, label %to4
    i64 1125899906842624, label %end
    i64 9223372036854775807, label %to5
  ]
to2:
  br label %end
to3:
  br label %end
to4:
  br label %end
to5:
  br label %end
end:
  %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %to2 ], [ 3, %to3 ], [ 4, %to4 ], [ 5, %to5 ]
  ret i32 %r
other:
  ret i32 0
}

define i32 @wide(i128 %x) noinline {
entry:
  switch i128 %x, label %other [
    i128 18446744073709551616, label %end
    i128 5, label %to2
    i128 -1267650600228229401496703205376, label %to3
  ]
to2:
  br label %end
to3:
  br label %end
end:
  %r = phi i32 [ 1, %entry ], [ 2, %to2 ], [ 3, %to3 ]
  ret i32 %r
other:
  ret i32 0
}

define i32 @main() {
  %c1 = call i32 @bytes(i8 -128)
  %c1.ok = icmp eq i32 %c1, 1
  call void @check(i1 %c1.ok)
  %c2 = call i32 @bytes(i8 -125)
  %c2.ok = icmp eq i32 %c2, 0
  call void @check(i1 %c2.ok)
  %c3 = call i32 @bytes(i8 -123)
  %c3.ok = icmp eq i32 %c3, 1
  call void @check(i1 %c3.ok)
  %c4 = call i32 @bytes(i8 -122)
  %c4.ok = icmp eq i32 %c4, 0
  call void @check(i1 %c4.ok)
  %c5 = call i32 @bytes(i8 0)
  %c5.ok = icmp eq i32 %c5, 2
  call void @check(i1 %c5.ok)
  %c6 = call i32 @bytes(i8 124)
  %c6.ok = icmp eq i32 %c6, 0
  call void @check(i1 %c6.ok)
  %c7 = call i32 @bytes(i8 126)
  %c7.ok = icmp eq i32 %c7, 3
  call void @check(i1 %c7.ok)
  %c8 = call i32 @bytes(i8 127)
  %c8.ok = icmp eq i32 %c8, 5
  call void @check(i1 %c8.ok)
  %c9 = call i32 @bits(i32 -23)
  %c9.ok = icmp eq i32 %c9, 0
  call void @check(i1 %c9.ok)
  %c10 = call i32 @bits(i32 9)
  %c10.ok = icmp eq i32 %c10, 1
  call void @check(i1 %c10.ok)
  %c11 = call i32 @bits(i32 11)
  %c11.ok = icmp eq i32 %c11, 0
  call void @check(i1 %c11.ok)
  %c12 = call i32 @bits(i32 32)
  %c12.ok = icmp eq i32 %c12, 1
  call void @check(i1 %c12.ok)
  %c13 = call i32 @bits(i32 63)
  %c13.ok = icmp eq i32 %c13, 2
  call void @check(i1 %c13.ok)
  %c14 = call i32 @bits(i32 64)
  %c14.ok = icmp eq i32 %c14, 0
  call void @check(i1 %c14.ok)
  %c15 = call i32 @bits(i32 73)
  %c15.ok = icmp eq i32 %c15, 0
  call void @check(i1 %c15.ok)
  %c16 = call i32 @padded(i16 -1)
  %c16.ok = icmp eq i32 %c16, 0
  call void @check(i1 %c16.ok)
  %c17 = call i32 @padded(i16 0)
  %c17.ok = icmp eq i32 %c17, 0
  call void @check(i1 %c17.ok)
  %c18 = call i32 @padded(i16 1)
  %c18.ok = icmp eq i32 %c18, 1
  call void @check(i1 %c18.ok)
  %c19 = call i32 @padded(i16 4)
  %c19.ok = icmp eq i32 %c19, 0
  call void @check(i1 %c19.ok)
  %c20 = call i32 @padded(i16 6)
  %c20.ok = icmp eq i32 %c20, 1
  call void @check(i1 %c20.ok)
  %c21 = call i32 @padded(i16 7)
  %c21.ok = icmp eq i32 %c21, 0
  call void @check(i1 %c21.ok)
  %c22 = call i32 @padded(i16 1000)
  %c22.ok = icmp eq i32 %c22, 2
  call void @check(i1 %c22.ok)
  %c23 = call i32 @extremes(i64 -9223372036854775808)
  %c23.ok = icmp eq i32 %c23, 1
  call void @check(i1 %c23.ok)
  %c24 = call i32 @extremes(i64 -9223372036854775807)
  %c24.ok = icmp eq i32 %c24, 0
  call void @check(i1 %c24.ok)
  %c25 = call i32 @extremes(i64 -1)
  %c25.ok = icmp eq i32 %c25, 3
  call void @check(i1 %c25.ok)
  %c26 = call i32 @extremes(i64 0)
  %c26.ok = icmp eq i32 %c26, 0
  call void @check(i1 %c26.ok)
  %c27 = call i32 @extremes(i64 4294967296)
  %c27.ok = icmp eq i32 %c27, 4
  call void @check(i1 %c27.ok)
  %c28 = call i32 @extremes(i64 9223372036854775807)
  %c28.ok = icmp eq i32 %c28, 5
  call void @check(i1 %c28.ok)
  %c29 = call i32 @wide(i128 18446744073709551616)
  %c29.ok = icmp eq i32 %c29, 1
  call void @check(i1 %c29.ok)
  %c30 = call i32 @wide(i128 0)
  %c30.ok = icmp eq i32 %c30, 0
  call void @check(i1 %c30.ok)
  %c31 = call i32 @wide(i128 18446744073709551621)
  %c31.ok = icmp eq i32 %c31, 0
  call void @check(i1 %c31.ok)
  %c32 = call i32 @wide(i128 -1267650600228229401496703205376)
  %c32.ok = icmp eq i32 %c32, 3
  call void @check(i1 %c32.ok)
  ret i32 0
}

@checks = internal global i32 0

declare void @exit(i32)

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
