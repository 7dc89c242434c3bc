; A patchpoint calls a function of this module or of a library, with arguments on the stack too, and may be invoked.
; with: inputs/collector.cpp
; link: -lstdc++

declare i64 @llabs(i64)
declare void @reset(i32)
declare void @collectAndThrow(i32)
declare i32 @__gxx_personality_v0(...)
declare i64 @llvm.experimental.patchpoint.i64(i64, i32, ptr, i32, ...)
declare void @llvm.experimental.patchpoint.void(i64, i32, ptr, i32, ...)

define internal i64 @ends(i64 %a, i64, i64, i64, i64, i64, i64, i64, i64, i64 %z, double %d) {
  %whole = fptosi double %d to i64
  %difference = sub i64 %a, %z
  %sum = add i64 %difference, %whole
  ret i64 %sum
}

define i64 @calls(i64 %x) noinline {
  %near = call i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 1, i32 32, ptr @ends, i32 11, i64 %x, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 50, double 3.0, i64 %x)
  %far = call i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 2, i32 32, ptr @llabs, i32 1, i64 %near)
  %sum = add i64 %far, %x
  ret i64 %sum
}

define i32 @catches(i32 %x) noinline personality ptr @__gxx_personality_v0 {
  invoke void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 3, i32 32, ptr @collectAndThrow, i32 1, i32 1, i32 %x)
      to label %returned unwind label %thrown
returned:
  ret i32 0
thrown:
  %exception = landingpad { ptr, i32 } catch ptr null
  ret i32 %x
}

define i32 @main() {
  call void @reset(i32 0)
  %1 = call i64 @calls(i64 7)
  %2 = call i32 @catches(i32 5)
  %ok1 = icmp eq i64 %1, 47
  %ok2 = icmp eq i32 %2, 5
  %s2 = select i1 %ok2, i32 0, i32 2
  %s1 = select i1 %ok1, i32 %s2, i32 1
  ret i32 %s1
}
