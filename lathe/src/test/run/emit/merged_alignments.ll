; Two loads that differ only in their alignment must not become one that has the larger.

@bytes = global [12 x i8] c"\00\01\00\00\00\02\00\00\00\00\00\00", align 8

define i64 @read(ptr %unused, i32 %unused.too, ptr %p, i1 %is_aligned) noinline {
  br i1 %is_aligned, label %aligned, label %misaligned
aligned:
  %a = load i64, ptr %p, align 8
  ret i64 %a
misaligned:
  %b = load i64, ptr %p, align 1
  ret i64 %b
}

define i64 @read_swapped(ptr %unused, i32 %unused.too, ptr %p, i1 %is_misaligned) noinline {
  br i1 %is_misaligned, label %misaligned, label %aligned
misaligned:
  %b = load i64, ptr %p, align 1
  ret i64 %b
aligned:
  %a = load i64, ptr %p, align 8
  ret i64 %a
}

define i32 @main() {
  %p = getelementptr i8, ptr @bytes, i32 1
  %1 = call i64 @read(ptr null, i32 0, ptr %p, i1 false)
  %2 = call i64 @read_swapped(ptr null, i32 0, ptr %p, i1 true)
  %sum = add i64 %1, %2
  %wrong = icmp ne i64 %sum, 17179869186
  %status = zext i1 %wrong to i32
  ret i32 %status
}
