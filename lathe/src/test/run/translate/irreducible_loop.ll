; The constant branch leaves out the first entrance of a loop, which is then reached through the second.

define i32 @count(i32 %limit) noinline {
entry:
  br i1 true, label %even, label %odd
odd:
  %o = phi i32 [ 100, %entry ], [ %e1, %even ]
  %o1 = add i32 %o, 10
  %odd.done = icmp uge i32 %o1, %limit
  br i1 %odd.done, label %end, label %even
even:
  %e = phi i32 [ 0, %entry ], [ %o1, %odd ]
  %e1 = add i32 %e, 1
  %even.done = icmp uge i32 %e1, %limit
  br i1 %even.done, label %end, label %odd
end:
  %r = phi i32 [ %o1, %odd ], [ %e1, %even ]
  ret i32 %r
}

define i32 @main() {
  %c1 = call i32 @count(i32 20)
  %c1.ok = icmp eq i32 %c1, 22
  call void @check(i1 %c1.ok)
  %c2 = call i32 @count(i32 23)
  %c2.ok = icmp eq i32 %c2, 23
  call void @check(i1 %c2.ok)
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
