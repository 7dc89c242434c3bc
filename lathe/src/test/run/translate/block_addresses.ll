; An interpreter's labels lie in data. The label of a block that nothing reaches must exist too.

@labels = internal constant [3 x ptr] [ptr blockaddress(@run, %double), ptr blockaddress(@run, %increment), ptr blockaddress(@run, %stop)]
@orphan = global ptr blockaddress(@run, %never)
@code = constant [5 x i8] c"\01\00\00\01\02"

define i32 @run(ptr %code) noinline {
entry:
  %value = alloca i32
  store i32 1, ptr %value
  br label %dispatch
dispatch:
  %at = phi ptr [ %code, %entry ], [ %next, %double ], [ %next, %increment ]
  %next = getelementptr i8, ptr %at, i64 1
  %operation = load i8, ptr %at
  %slot = getelementptr ptr, ptr @labels, i8 %operation
  %label = load ptr, ptr %slot
  %old = load i32, ptr %value
  indirectbr ptr %label, [label %double, label %increment, label %stop]
double:
  %doubled = shl i32 %old, 1
  store i32 %doubled, ptr %value
  br label %dispatch
increment:
  %incremented = add i32 %old, 1
  store i32 %incremented, ptr %value
  br label %dispatch
stop:
  ret i32 %old
never:
  ret i32 -1
}

define i32 @main() {
  %c1 = call i32 @run(ptr @code)
  %c1.ok = icmp eq i32 %c1, 9
  call void @check(i1 %c1.ok)
  %orphan = load volatile ptr, ptr @orphan
  %c2 = icmp ne ptr %orphan, null
  %c2.ok = icmp eq i1 %c2, true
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
