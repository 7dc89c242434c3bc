; A stack parameter is found both where the frame exists and on the path that runs without it.

@cell = global i64 100

define i64 @read() noinline {
  %value = load volatile i64, ptr @cell
  ret i64 %value
}

define i64 @choose(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h) noinline {
  %isQuick = icmp ne i64 %g, 0
  br i1 %isQuick, label %end, label %slow
slow:
  %read = call i64 @read()
  %sum = add i64 %read, %h
  br label %end
end:
  %factor = phi i64 [ %g, %0 ], [ %sum, %slow ]
  %r = mul i64 %factor, %h
  ret i64 %r
}

define i32 @main() {
  %quick = call i64 @choose(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 2, i64 3)
  %slow = call i64 @choose(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 5)
  %total = add i64 %quick, %slow
  %wrong = icmp ne i64 %total, 531
  %status = zext i1 %wrong to i32
  ret i32 %status
}
