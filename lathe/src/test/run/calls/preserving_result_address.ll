; A callee that preserves nearly all registers still returns the address of its result in rax.

@cell = global i64 3

define preserve_mostcc void @fill(ptr sret(i64) %result) noinline {
  store volatile i64 100, ptr %result
  ret void
}

define i32 @main() {
  %result = alloca i64
  %kept = load volatile i64, ptr @cell
  call preserve_mostcc void @fill(ptr sret(i64) %result)
  %filled = load volatile i64, ptr %result
  %total = add i64 %kept, %filled
  %wrong = icmp ne i64 %total, 103
  %status = zext i1 %wrong to i32
  ret i32 %status
}
