; An inlined callee works on its own copy of a byval argument, and gives back the stack that it takes.

define internal i32 @bump(ptr byval({ i32, i32 }) %pair) alwaysinline {
  %old = load i32, ptr %pair
  %new = add i32 %old, 1
  store i32 %new, ptr %pair
  ret i32 %new
}

define internal void @scratch(i64 %size) alwaysinline {
  %room = alloca i8, i64 %size
  store volatile i8 1, ptr %room
  ret void
}

define internal i32 @factorial(i32 %n) alwaysinline {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %one, label %more
one:
  ret i32 1
more:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %product = mul i32 %n, %rest
  ret i32 %product
}

define i32 @main() {
entry:
  %pair = alloca { i32, i32 }
  store i32 7, ptr %pair
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @scratch(i64 4096)
  %next = add i32 %round, 1
  %more = icmp ult i32 %next, 100000
  br i1 %more, label %loop, label %end
end:
  %c1 = call i32 @bump(ptr byval({ i32, i32 }) %pair)
  %c1.ok = icmp eq i32 %c1, 8
  call void @check(i1 %c1.ok)
  %c2 = load i32, ptr %pair
  %c2.ok = icmp eq i32 %c2, 7
  call void @check(i1 %c2.ok)
  %c3 = call i32 @factorial(i32 5)
  %c3.ok = icmp eq i32 %c3, 120
  call void @check(i1 %c3.ok)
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
