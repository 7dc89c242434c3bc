; On a stack whose pages open one by one, no frame reaches a page before the one above it.
; with: inputs/guarded_stack.c

declare i32 @pages_touched(ptr, i32)

define void @use(ptr %object) noinline {
  store volatile i8 1, ptr %object
  ret void
}

define void @unrolled() "probe-stack"="inline-asm" {
  %object = alloca [13000 x i8]
  call void @use(ptr %object)
  ret void
}

define void @looped() "probe-stack"="inline-asm" {
  %object = alloca [300000 x i8]
  call void @use(ptr %object)
  ret void
}

define void @leaf() "probe-stack"="inline-asm" {
  %object = alloca [300000 x i8]
  store volatile i8 1, ptr %object
  ret void
}

define void @realigned() "probe-stack"="inline-asm" {
  %object = alloca [100000 x i8], align 65536
  call void @use(ptr %object)
  ret void
}

define void @dynamic(i32 %size) "probe-stack"="inline-asm" {
  %object = alloca i8, i32 %size, align 16384
  call void @use(ptr %object)
  ret void
}

define void @unprobed() {
  %object = alloca [300000 x i8]
  call void @use(ptr %object)
  ret void
}

define i32 @main() {
check1:
  %got1 = call i32 @pages_touched(ptr @unrolled, i32 0)
  %ok1 = icmp sge i32 %got1, 3
  br i1 %ok1, label %check2, label %fail
check2:
  %got2 = call i32 @pages_touched(ptr @looped, i32 0)
  %ok2 = icmp sge i32 %got2, 73
  br i1 %ok2, label %check3, label %fail
check3:
  %got3 = call i32 @pages_touched(ptr @leaf, i32 0)
  %ok3 = icmp sge i32 %got3, 73
  br i1 %ok3, label %check4, label %fail
check4:
  %got4 = call i32 @pages_touched(ptr @realigned, i32 0)
  %ok4 = icmp sge i32 %got4, 24
  br i1 %ok4, label %check5, label %fail
check5:
  %got5 = call i32 @pages_touched(ptr @dynamic, i32 200001)
  %ok5 = icmp sge i32 %got5, 48
  br i1 %ok5, label %check6, label %fail
check6:
  %got6 = call i32 @pages_touched(ptr @unprobed, i32 0)
  %ok6 = icmp eq i32 %got6, -1
  br i1 %ok6, label %pass, label %fail
pass:
  ret i32 0
fail:
  %which = phi i32 [ 1, %check1 ], [ 2, %check2 ], [ 3, %check3 ], [ 4, %check4 ], [ 5, %check5 ], [ 6, %check6 ]
  ret i32 %which
}
