; An overrun array reaches the canary before any other object, and the return then calls __stack_chk_fail.

declare void @_exit(i32)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

@expectsFailure = global i1 false

define void @__stack_chk_fail() {
  %expected = load volatile i1, ptr @expectsFailure
  %status = select i1 %expected, i32 0, i32 1
  call void @_exit(i32 %status)
  unreachable
}

define void @fill(i64 %count) noinline sspstrong {
entry:
  %array = alloca [32 x i8], align 16
  %scalar = alloca i64
  store volatile i64 7, ptr %scalar
  call void @llvm.memset.p0.i64(ptr %array, i8 65, i64 %count, i1 true)
  %kept = load volatile i64, ptr %scalar
  %intact = icmp eq i64 %kept, 7
  br i1 %intact, label %end, label %overrun
overrun:
  call void @_exit(i32 2)
  unreachable
end:
  ret void
}

define i32 @main() {
  call void @fill(i64 32)
  store volatile i1 true, ptr @expectsFailure
  call void @fill(i64 48)
  ret i32 3
}
