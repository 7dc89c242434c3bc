; Each case of the jump table needs another kind of reference.
@variable = external global i64
@absent = extern_weak global i64
@counter = global i64 7, align 8
@own = thread_local global i64 3
@pointer = global ptr @twice

declare i64 @twice(i64)
declare void @raise(i64)

define i64 @entry(i64 %which) {
  switch i64 %which, label %throws [
    i64 0, label %calls
    i64 1, label %loads
    i64 2, label %literal
    i64 3, label %thread
    i64 4, label %atomic
    i64 5, label %weak
    i64 6, label %indirect
  ]
calls:
  %twenty = call i64 @twice(i64 10)
  %more = add i64 %twenty, 1
  %answer = tail call i64 @twice(i64 %more)
  ret i64 %answer
loads:
  %far = load i64, ptr @variable
  %near = load i64, ptr @counter, align 8
  %sum = add i64 %far, %near
  ret i64 %sum
literal:
  %two = sitofp i64 %which to double
  %scaled = fmul double %two, 15707.963
  %whole = fptosi double %scaled to i64
  ret i64 %whole
thread:
  %place = call ptr @llvm.threadlocal.address(ptr @own)
  %three = load i64, ptr %place
  %six = add i64 %three, %which
  ret i64 %six
atomic:
  %old = atomicrmw add ptr @counter, i64 9 seq_cst
  %new = load volatile i64, ptr @counter
  ret i64 %new
weak:
  %missing = icmp eq ptr @absent, null
  %one = zext i1 %missing to i64
  ret i64 %one
indirect:
  %callee = load volatile ptr, ptr @pointer
  %fifty = call i64 %callee(i64 25)
  ret i64 %fifty
throws:
  notail call void @raise(i64 %which)
  ret i64 -1
}
