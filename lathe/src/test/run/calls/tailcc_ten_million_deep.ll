; Guaranteed tail calls between functions with no, few and many stack arguments run in constant stack.

define tailcc i64 @few(i64 %n, i64 %sum) noinline {
  %done = icmp eq i64 %n, 0
  br i1 %done, label %end, label %more
end:
  ret i64 %sum
more:
  %r = tail call tailcc i64 @many(i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 %n, i64 9, i64 %sum, i64 11)
  ret i64 %r
}

define tailcc i64 @many(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %n, i64 %i, i64 %sum, i64 %k) noinline {
  %gi = mul i64 %g, %i
  %step = sub i64 %gi, %k
  %next = add i64 %sum, %step
  %callee = load volatile ptr, ptr @pointer
  %r = musttail call tailcc i64 %callee(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %next, i64 %n)
  ret i64 %r
}

define tailcc i64 @some(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %sum, i64 %n) noinline "frame-pointer"="all" {
  %less = call i64 @subtract(i64 %n, i64 %a)
  %next = add i64 %sum, %f
  %r = tail call tailcc i64 @few(i64 %less, i64 %next)
  ret i64 %r
}

define i64 @subtract(i64 %x, i64 %y) noinline {
  %r = sub i64 %x, %y
  ret i64 %r
}

@pointer = global ptr @some

define i32 @main() {
  %local = alloca i64
  store volatile i64 77, ptr %local
  %deep = call tailcc i64 @few(i64 10000000, i64 0)
  %again = call tailcc i64 @many(i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 1, i64 9, i64 %deep, i64 11)
  %kept = load volatile i64, ptr %local
  %total = add i64 %again, %kept
  %wrong = icmp ne i64 %total, 580000135
  %status = zext i1 %wrong to i32
  ret i32 %status
}
