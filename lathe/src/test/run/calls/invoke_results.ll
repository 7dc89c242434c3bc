; Results that need code after the call (pieces, memory, popped arguments) reach a phi behind an invoke.
; link: -lstdc++

declare i32 @__gxx_personality_v0(...)

@flag = global i1 true

define i128 @wide() noinline {
  %wait = load volatile i1, ptr @flag
  ret i128 55340232221128654853
}

define [4 x i64] @large() noinline {
  %wait = load volatile i1, ptr @flag
  ret [4 x i64] [i64 1, i64 2, i64 3, i64 40]
}

define tailcc double @long(double %x) noinline {
  %wait = load volatile i1, ptr @flag
  ret double %x
}

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  %flag = load volatile i1, ptr @flag
  br i1 %flag, label %call1, label %join1
call1:
  %wide = invoke i128 @wide() to label %join1 unwind label %pad
join1:
  %a = phi i128 [ %wide, %call1 ], [ 0, %entry ]
  br i1 %flag, label %call2, label %join2
call2:
  %large = invoke [4 x i64] @large() to label %join2 unwind label %pad
join2:
  %b = phi [4 x i64] [ %large, %call2 ], [ zeroinitializer, %join1 ]
  br i1 %flag, label %call3, label %join3
call3:
  %long = invoke tailcc double @long(double 500.0) to label %join3 unwind label %pad
join3:
  %c = phi double [ %long, %call3 ], [ 0.0, %join2 ]
  %high = lshr i128 %a, 64
  %three = trunc i128 %high to i64
  %forty = extractvalue [4 x i64] %b, 3
  %fiveHundred = fptosi double %c to i64
  %some = add i64 %three, %forty
  %total = add i64 %some, %fiveHundred
  %wrong = icmp ne i64 %total, 543
  %status = zext i1 %wrong to i32
  ret i32 %status
pad:
  landingpad { ptr, i32 } cleanup
  ret i32 2
}
