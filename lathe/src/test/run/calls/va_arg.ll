; va_arg reads from the saved registers and then from the stack, and a copy of the list goes its own way.

declare void @llvm.va_start(ptr)
declare void @llvm.va_copy(ptr, ptr)
declare void @llvm.va_end(ptr)

define double @sum(i32 %count, ...) noinline {
entry:
  %list = alloca [4 x i64]
  %copy = alloca [4 x i64]
  call void @llvm.va_start(ptr %list)
  call void @llvm.va_copy(ptr %copy, ptr %list)
  br label %loop
loop:
  %done = phi i32 [ 0, %entry ], [ %more, %loop ]
  %total = phi double [ 0.0, %entry ], [ %next, %loop ]
  %integer = va_arg ptr %list, i32
  %real = va_arg ptr %list, double
  %factor = sitofp i32 %integer to double
  %product = fmul double %factor, %real
  %next = fadd double %total, %product
  %more = add i32 %done, 1
  %again = icmp ult i32 %more, %count
  br i1 %again, label %loop, label %end
end:
  %long = va_arg ptr %list, i64
  %short = sitofp i64 %long to double
  %first = va_arg ptr %copy, i32
  %firstReal = sitofp i32 %first to double
  call void @llvm.va_end(ptr %list)
  call void @llvm.va_end(ptr %copy)
  %most = fadd double %next, %short
  %all = fadd double %most, %firstReal
  ret double %all
}

define i32 @main() {
  %got = call double (i32, ...) @sum(i32 9, i32 1, double 1.0, i32 2, double 2.0, i32 3, double 3.0, i32 4, double 4.0,
      i32 5, double 5.0, i32 6, double 6.0, i32 7, double 7.0, i32 8, double 8.0, i32 9, double 9.0,
      i64 4294967296)
  %wrong = fcmp une double %got, 4294967582.0
  %status = zext i1 %wrong to i32
  ret i32 %status
}
