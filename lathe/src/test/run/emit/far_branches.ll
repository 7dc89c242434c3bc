; Branches go forward and backward across kilobytes and across megabytes. The padding lies in the middle of each loop,
; since it is said to be likely, but it never runs.

@skips = global i1 true

define i32 @across_kilobytes(i32 %rounds) noinline {
entry:
  br label %loop
loop:
  %done = phi i32 [ 0, %entry ], [ %next, %latch ]
  %skip = load volatile i1, ptr @skips
  br i1 %skip, label %latch, label %padding, !prof !0
padding:
  call void asm sideeffect ".space 40000", ""()
  br label %latch
latch:
  %next = add i32 %done, 1
  %more = icmp ult i32 %next, %rounds
  br i1 %more, label %loop, label %end
end:
  ret i32 %next
}

define i32 @across_megabytes(i32 %rounds) noinline {
entry:
  br label %loop
loop:
  %done = phi i32 [ 0, %entry ], [ %next, %latch ]
  %skip = load volatile i1, ptr @skips
  br i1 %skip, label %latch, label %padding, !prof !0
padding:
  call void asm sideeffect ".space 3000000", ""()
  br label %latch
latch:
  %next = add i32 %done, 1
  %more = icmp ult i32 %next, %rounds
  br i1 %more, label %loop, label %end
end:
  ret i32 %next
}

define i32 @main() {
  %three = call i32 @across_kilobytes(i32 3)
  %forty = call i32 @across_megabytes(i32 40)
  %sum = add i32 %three, %forty
  %status = xor i32 %sum, 43
  ret i32 %status
}

!0 = !{!"branch_weights", i32 1, i32 1000}
