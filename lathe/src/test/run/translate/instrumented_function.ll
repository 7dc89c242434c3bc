; -finstrument-functions asks for a call on the way in and one on the way out.

@trail = global i32 0

define void @__cyg_profile_func_enter(ptr %function, ptr %caller) {
  %c1 = icmp eq ptr %function, @traced
  %c1.ok = icmp eq i1 %c1, true
  call void @check(i1 %c1.ok)
  store i32 1, ptr @trail
  ret void
}

define void @__cyg_profile_func_exit(ptr %function, ptr %caller) {
  store i32 2, ptr @trail
  ret void
}

define i32 @traced() "instrument-function-entry"="__cyg_profile_func_enter" "instrument-function-exit-inlined"="__cyg_profile_func_exit" {
  %seen = load volatile i32, ptr @trail
  ret i32 %seen
}

define i32 @main() {
  %c2 = call i32 @traced()
  %c2.ok = icmp eq i32 %c2, 1
  call void @check(i1 %c2.ok)
  %c3 = load i32, ptr @trail
  %c3.ok = icmp eq i32 %c3, 2
  call void @check(i1 %c3.ok)
  ret i32 0
}

@checks = internal global i32 0

declare void @exit(i32)

define internal void @check(i1 %holds) noinline {
  %before = load i32, ptr @checks
  %number = add i32 %before, 1
  store i32 %number, ptr @checks
  br i1 %holds, label %pass, label %fail
pass:
  ret void
fail:
  call void @exit(i32 %number)
  unreachable
}
