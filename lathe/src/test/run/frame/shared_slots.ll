; Objects that are alive together never share their room, though they start in different blocks of a loop.

declare void @llvm.lifetime.start(ptr)
declare void @llvm.lifetime.end(ptr)

define void @set(ptr %object, i64 %value) noinline {
  store volatile i64 %value, ptr %object
  ret void
}

define i32 @main() {
entry:
  %carried = alloca i64
  %early = alloca i64
  %late = alloca i64
  br label %loop
loop:
  %round = phi i64 [ 0, %entry ], [ 1, %first ]
  call void @llvm.lifetime.start(ptr %early)
  call void @set(ptr %early, i64 1)
  call void @llvm.lifetime.end(ptr %early)
  %isFirst = icmp eq i64 %round, 0
  br i1 %isFirst, label %first, label %second
first:
  call void @llvm.lifetime.start(ptr %carried)
  call void @set(ptr %carried, i64 20)
  br label %loop
second:
  call void @llvm.lifetime.start(ptr %late)
  call void @set(ptr %late, i64 300)
  %old = load i64, ptr %carried
  call void @llvm.lifetime.end(ptr %carried)
  %new = load i64, ptr %late
  call void @llvm.lifetime.end(ptr %late)
  %total = add i64 %old, %new
  %wrong = icmp ne i64 %total, 320
  %status = zext i1 %wrong to i32
  ret i32 %status
}
