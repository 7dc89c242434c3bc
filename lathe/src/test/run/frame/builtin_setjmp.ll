; llvm.eh.sjlj.longjmp arrives twice in a frame that is realigned and of dynamic size, whose caller keeps its registers.

declare i32 @llvm.eh.sjlj.setjmp(ptr)
declare void @llvm.eh.sjlj.longjmp(ptr)
declare ptr @llvm.frameaddress(i32)
declare ptr @llvm.stacksave()

@buffer = global [5 x ptr] zeroinitializer
@cell = global i64 5

define void @jump() noinline {
  call void @llvm.eh.sjlj.longjmp(ptr @buffer)
  unreachable
}

define i64 @count(i64 %size) noinline {
entry:
  %arrivals = alloca i64, align 64
  %dynamic = alloca i64, i64 %size
  store volatile i64 0, ptr %arrivals
  store volatile i64 100, ptr %dynamic
  %frame = call ptr @llvm.frameaddress(i32 0)
  store ptr %frame, ptr @buffer
  %stack = call ptr @llvm.stacksave()
  store ptr %stack, ptr getelementptr (ptr, ptr @buffer, i64 2)
  %jumped = call i32 @llvm.eh.sjlj.setjmp(ptr @buffer)
  %step = zext i32 %jumped to i64
  %before = load volatile i64, ptr %arrivals
  %after = add i64 %before, %step
  store volatile i64 %after, ptr %arrivals
  %enough = icmp eq i64 %after, 2
  br i1 %enough, label %end, label %again
again:
  call void @jump()
  unreachable
end:
  %kept = load volatile i64, ptr %dynamic
  %some = add i64 %kept, %after
  %all = add i64 %some, %size
  ret i64 %all
}

define i32 @main() {
  %five = load volatile i64, ptr @cell
  %got = call i64 @count(i64 %five)
  %total = add i64 %got, %five
  %wrong = icmp ne i64 %total, 112
  %status = zext i1 %wrong to i32
  ret i32 %status
}
