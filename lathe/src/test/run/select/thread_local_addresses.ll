; An access that names a thread-local variable reaches the same bytes as one through its address.
; targets: x86_64

@exec = internal thread_local(localexec) global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@initial = thread_local(initialexec) global [4 x i32] [i32 10, i32 20, i32 30, i32 40]
@dynamic = internal thread_local(localdynamic) global [4 x i32] [i32 100, i32 200, i32 300, i32 400]

define void @double(ptr %address) noinline {
  %old = load i32, ptr %address
  %new = shl i32 %old, 1
  store i32 %new, ptr %address
  ret void
}

define i32 @sum(i64 %index, i64 %bytes) noinline {
  %a = getelementptr i32, ptr getelementptr (i8, ptr @exec, i64 12), i64 %index
  %b = getelementptr i8, ptr @exec, i64 %bytes
  %c = getelementptr i32, ptr getelementptr (i8, ptr @dynamic, i64 12), i64 %index
  %1 = load i32, ptr %a
  %2 = load i32, ptr %b
  %3 = load i32, ptr %c
  %4 = load i32, ptr getelementptr (i8, ptr @initial, i64 8)
  %5 = atomicrmw add ptr getelementptr (i8, ptr @exec, i64 8), i32 1 seq_cst
  %6 = add i32 %1, %2
  %7 = add i32 %3, %4
  %8 = add i32 %6, %7
  %9 = add i32 %8, %5
  ret i32 %9
}

define i32 @main() noinline {
  call void @double(ptr getelementptr (i8, ptr @exec, i64 8))
  call void @double(ptr getelementptr (i8, ptr @initial, i64 8))
  call void @double(ptr getelementptr (i8, ptr @dynamic, i64 8))
  %sum = call i32 @sum(i64 -1, i64 4)
  %wrong = icmp ne i32 %sum, 674
  %status = zext i1 %wrong to i32
  ret i32 %status
}
