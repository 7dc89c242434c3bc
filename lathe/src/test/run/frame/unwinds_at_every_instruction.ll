; Steps through frames of every kind. At each instruction the unwinder must find the caller, and the caller's registers.
; targets: x86_64
; with: inputs/stepper.c

declare i32 @failed_steps(ptr, i64)

@cell = global i64 1

define i64 @use(ptr %object) noinline uwtable {
  %value = load volatile i64, ptr @cell
  ret i64 %value
}

; Its frame exists on one path only, and its value crosses that path in a callee-saved register.
define i64 @wrapped(i64 %n) uwtable {
entry:
  %kept = load volatile i64, ptr @cell
  %isRare = icmp eq i64 %n, 1
  br i1 %isRare, label %rare, label %end
rare:
  %a = call i64 @use(ptr null)
  %b = call i64 @use(ptr null)
  %ab = mul i64 %a, %b
  br label %end
end:
  %factor = phi i64 [ %n, %entry ], [ %ab, %rare ]
  %r = mul i64 %factor, %kept
  store volatile i64 1, ptr @cell
  ret i64 %r
}

define i64 @realigned(i64 %n) uwtable {
  %object = alloca i64, align 64
  %dynamic = alloca i64, i64 %n
  %a = call i64 @use(ptr %object)
  %b = call i64 @use(ptr %dynamic)
  %r = add i64 %a, %b
  ret i64 %r
}

define i64 @probed(i64 %n) uwtable "probe-stack"="inline-asm" {
  %object = alloca [30000 x i8]
  %a = call i64 @use(ptr %object)
  %r = add i64 %a, %n
  ret i64 %r
}

define i64 @jumps(i64 %n) uwtable "frame-pointer"="all" sspreq {
  %object = alloca i64
  %a = call i64 @use(ptr %object)
  %b = call tailcc i64 @pops(i64 %a)
  %sum = add i64 %b, %n
  %r = tail call i64 @wrapped(i64 %sum)
  ret i64 %r
}

define tailcc i64 @pops(i64 %n) noinline uwtable {
  %a = call i64 @use(ptr null)
  %r = add i64 %a, %n
  ret i64 %r
}

define i32 @main() {
  %1 = call i32 @failed_steps(ptr @wrapped, i64 0)
  %2 = call i32 @failed_steps(ptr @wrapped, i64 1)
  %3 = call i32 @failed_steps(ptr @realigned, i64 5)
  %4 = call i32 @failed_steps(ptr @probed, i64 5)
  %5 = call i32 @failed_steps(ptr @jumps, i64 5)
  %6 = or i32 %1, %2
  %7 = or i32 %3, %4
  %8 = or i32 %6, %7
  %9 = or i32 %8, %5
  ret i32 %9
}
