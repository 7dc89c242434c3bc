; Statepoints as a front end writes them: results, derived pointers, deopt values, and both ways out of an invoke.
; with: inputs/collector.cpp
; link: -lstdc++

@__LLVM_StackMaps = external global i8

declare void @start(ptr)
declare i64 @collect()
declare ptr addrspace(1) @allocate(i64)
declare void @collectAndThrow(i32)
declare i32 @__gxx_personality_v0(...)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare ptr addrspace(1) @llvm.experimental.gc.result.p1(token)
declare i64 @llvm.experimental.gc.result.i64(token)

define i64 @calls(i32 %n, ptr %indirect) noinline gc "statepoint-example" {
  %a = call ptr addrspace(1) @allocate(i64 100)
  %a.1 = getelementptr i8, ptr addrspace(1) %a, i64 32
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 1, i32 0, ptr elementtype(ptr addrspace(1) (i64)) @allocate, i32 1, i32 0, i64 2000, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %a, ptr addrspace(1) %a.1) ]
  %b = call ptr addrspace(1) @llvm.experimental.gc.result.p1(token %t)
  %a2 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  %a2.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 1)
  %u = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 2, i32 0, ptr elementtype(i64 ()) %indirect, i32 0, i32 0, i32 0, i32 0) [ "deopt"(i32 %n, i32 30000, ptr addrspace(1) %b), "gc-live"(ptr addrspace(1) %a2.1, ptr addrspace(1) %a2) ]
  %deopt = call i64 @llvm.experimental.gc.result.i64(token %u)
  %a3.1 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %u, i32 1, i32 0)
  %number = load i64, ptr addrspace(1) %a3.1
  %sum = add i64 %deopt, %number
  ret i64 %sum
}

define i64 @invokes(i32 %throws) noinline gc "statepoint-example" personality ptr @__gxx_personality_v0 {
  %a = call ptr addrspace(1) @allocate(i64 40)
  %t = invoke token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 3, i32 0, ptr elementtype(void (i32)) @collectAndThrow, i32 1, i32 0, i32 %throws, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %a) ]
      to label %returned unwind label %thrown
returned:
  %same = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  %first = getelementptr i8, ptr addrspace(1) %same, i64 24
  br label %read
thrown:
  %pad = landingpad token catch ptr null
  %caught = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %pad, i32 0, i32 0)
  %second = getelementptr i8, ptr addrspace(1) %caught, i64 32
  br label %read
read:
  %field = phi ptr addrspace(1) [ %first, %returned ], [ %second, %thrown ]
  %number = load i64, ptr addrspace(1) %field
  ret i64 %number
}

; Without a collector, a deopt bundle alone makes a statepoint.
define i64 @deopts(i32 %n) noinline {
  %sum = call i64 @collect() [ "deopt"(i32 %n, i32 5) ]
  ret i64 %sum
}

define i32 @main() {
  call void @start(ptr @__LLVM_StackMaps)
  %1 = call i64 @calls(i32 7, ptr @collect)
  %2 = call i64 @invokes(i32 0)
  %3 = call i64 @invokes(i32 1)
  %4 = call i64 @deopts(i32 60)
  %ok1 = icmp eq i64 %1, 32108
  %ok2 = icmp eq i64 %2, 40
  %ok3 = icmp eq i64 %3, 41
  %ok4 = icmp eq i64 %4, 65
  %s4 = select i1 %ok4, i32 0, i32 4
  %s3 = select i1 %ok3, i32 %s4, i32 3
  %s2 = select i1 %ok2, i32 %s3, i32 2
  %s1 = select i1 %ok1, i32 %s2, i32 1
  ret i32 %s1
}
