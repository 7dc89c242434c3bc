; The intrinsics that look at frames agree with each other, and stackrestore gives dynamic objects back.

declare ptr @llvm.addressofreturnaddress()
declare ptr @llvm.returnaddress(i32)
declare ptr @llvm.frameaddress(i32)
declare ptr @llvm.stacksave()
declare void @llvm.stackrestore(ptr)

define i1 @inner(ptr %callerFrame, ptr %callerReturn) noinline {
  %place = call ptr @llvm.addressofreturnaddress()
  %stored = load volatile ptr, ptr %place
  %return = call ptr @llvm.returnaddress(i32 0)
  %frameAbove = call ptr @llvm.frameaddress(i32 1)
  %returnAbove = call ptr @llvm.returnaddress(i32 1)
  %ok1 = icmp eq ptr %stored, %return
  %ok2 = icmp eq ptr %frameAbove, %callerFrame
  %ok3 = icmp eq ptr %returnAbove, %callerReturn
  %ok12 = and i1 %ok1, %ok2
  %ok = and i1 %ok12, %ok3
  ret i1 %ok
}

define void @churn(i64 %size) noinline {
entry:
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %mark = call ptr @llvm.stacksave()
  %bytes = alloca i8, i64 %size
  store volatile i8 1, ptr %bytes
  call void @llvm.stackrestore(ptr %mark)
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, 100000
  br i1 %again, label %loop, label %end
end:
  ret void
}

define i32 @main() {
  call void @churn(i64 100000)
  %frame = call ptr @llvm.frameaddress(i32 0)
  %return = call ptr @llvm.returnaddress(i32 0)
  %ok = call i1 @inner(ptr %frame, ptr %return)
  %status = select i1 %ok, i32 0, i32 1
  ret i32 %status
}
