; A frame of 5 GiB, on a stack that is mapped for it: offsets beyond 32 bits reach objects and stack parameters.
; targets: x86_64 aarch64 riscv64

declare ptr @mmap(ptr, i64, i32, i32, i32, i64)
declare i32 @pthread_attr_init(ptr)
declare i32 @pthread_attr_setstack(ptr, ptr, i64)
declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_join(i64, ptr)

define void @set(ptr %object, i64 %value) noinline {
  store volatile i64 %value, ptr %object
  ret void
}

define i64 @huge(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g) noinline {
  %small = alloca i64
  %one = alloca [2684354560 x i8], align 8
  %two = alloca [2684354560 x i8], align 8
  %end = getelementptr i8, ptr %two, i64 2684354552
  call void @set(ptr %small, i64 %a)
  call void @set(ptr %one, i64 20)
  call void @set(ptr %two, i64 300)
  call void @set(ptr %end, i64 4000)
  %v1 = load volatile i64, ptr %small
  %v2 = load volatile i64, ptr %one
  %v3 = load volatile i64, ptr %two
  %v4 = load volatile i64, ptr %end
  %s1 = add i64 %v1, %v2
  %s2 = add i64 %v3, %v4
  %s3 = add i64 %s1, %s2
  %r = add i64 %s3, %g
  ret i64 %r
}

define ptr @thread(ptr %unused) {
  %sum = call i64 @huge(i64 1, i64 0, i64 0, i64 0, i64 0, i64 0, i64 50000)
  %r = inttoptr i64 %sum to ptr
  ret ptr %r
}

define i32 @main() {
  %attributes = alloca [16 x i64]
  %id = alloca i64
  %result = alloca i64
  ; Readable and writable; private, anonymous and with no swap reserved.
  %stack = call ptr @mmap(ptr null, i64 6442450944, i32 3, i32 16418, i32 -1, i64 0)
  call i32 @pthread_attr_init(ptr %attributes)
  call i32 @pthread_attr_setstack(ptr %attributes, ptr %stack, i64 6442450944)
  call i32 @pthread_create(ptr %id, ptr %attributes, ptr @thread, ptr null)
  %started = load i64, ptr %id
  call i32 @pthread_join(i64 %started, ptr %result)
  %got = load i64, ptr %result
  %wrong = icmp ne i64 %got, 54321
  %status = zext i1 %wrong to i32
  ret i32 %status
}
