; The shapes in which a reference may cross a call that the random programs do not make.
; with: inputs/collector.cpp
; link: -lstdc++
; flags:
; flags: -frame-pointer=all

@__LLVM_StackMaps = external global i8

declare void @start(ptr)
declare i64 @collect()
declare ptr addrspace(1) @allocate(i64)
declare i64 @liveObjects() "gc-leaf-function"

; The lanes of a vector have bases of their own.
define i64 @vectors() noinline gc "statepoint-example" {
  %a = call ptr addrspace(1) @allocate(i64 10)
  %b = call ptr addrspace(1) @allocate(i64 200)
  %one = insertelement <2 x ptr addrspace(1)> poison, ptr addrspace(1) %a, i32 0
  call i64 @collect()
  %both = insertelement <2 x ptr addrspace(1)> %one, ptr addrspace(1) %b, i32 1
  %fields = getelementptr i64, <2 x ptr addrspace(1)> %both, <2 x i64> <i64 4, i64 5>
  call i64 @collect()
  %p = extractelement <2 x ptr addrspace(1)> %fields, i32 0
  %q = extractelement <2 x ptr addrspace(1)> %fields, i32 1
  call i64 @collect()
  %x = load i64, ptr addrspace(1) %p
  %y = load i64, ptr addrspace(1) %q
  %sum = add i64 %x, %y
  ret i64 %sum
}

; Neither noalias nor invariance lets a load sink below the call, and a dead reference is not kept.
define i64 @promises(ptr addrspace(1) noalias %a, i1 %wanted) noinline gc "statepoint-example" {
  %field = getelementptr i64, ptr addrspace(1) %a, i64 3
  %x = load i64, ptr addrspace(1) %field, !invariant.load !{}
  %other = getelementptr i64, ptr addrspace(1) %a, i64 4
  %y = load i64, ptr addrspace(1) %other
  call i64 @collect()
  br i1 %wanted, label %use, label %skip
use:
  %live = call i64 @liveObjects()
  %both = add i64 %x, %y
  %sum = add i64 %both, %live
  ret i64 %sum
skip:
  ret i64 0
}

; A large aggregate as a value, in a frame of varying size, and a reference that only a deopt bundle keeps.
define i64 @aggregates(i32 %size) noinline gc "statepoint-example" {
  %table = alloca [40 x ptr addrspace(1)]
  %varying = alloca i8, i32 %size
  store volatile i8 0, ptr %varying
  %a = call ptr addrspace(1) @allocate(i64 7)
  %b = call ptr addrspace(1) @allocate(i64 500)
  store [40 x ptr addrspace(1)] zeroinitializer, ptr %table
  %last = getelementptr ptr addrspace(1), ptr %table, i64 39
  store ptr addrspace(1) %a, ptr %last
  %copy = load [40 x ptr addrspace(1)], ptr %table
  store ptr addrspace(1) null, ptr %last
  call i64 @collect()
  %deopt = call i64 @collect() [ "deopt"(ptr addrspace(1) %b, i32 %size) ]
  %again = extractvalue [40 x ptr addrspace(1)] %copy, 39
  %field = getelementptr i64, ptr addrspace(1) %again, i64 3
  %x = load i64, ptr addrspace(1) %field
  %sum = add i64 %x, %deopt
  ret i64 %sum
}

; A guaranteed tail call stays one, or this overflows the stack.
define tailcc i64 @countDown(ptr addrspace(1) %a, i64 %n) noinline gc "statepoint-example" {
  %done = icmp eq i64 %n, 0
  br i1 %done, label %end, label %again
again:
  %less = sub i64 %n, 1
  %result = tail call tailcc i64 @countDown(ptr addrspace(1) %a, i64 %less)
  ret i64 %result
end:
  call i64 @collect()
  %field = getelementptr i64, ptr addrspace(1) %a, i64 3
  %x = load i64, ptr addrspace(1) %field
  ret i64 %x
}

define i32 @main() gc "statepoint-example" {
  call void @start(ptr @__LLVM_StackMaps)
  %1 = call i64 @vectors()
  %a = call ptr addrspace(1) @allocate(i64 20)
  %2 = call i64 @promises(ptr addrspace(1) %a, i1 true)
  %3 = call i64 @aggregates(i32 30)
  %b = call ptr addrspace(1) @allocate(i64 9)
  %4 = call tailcc i64 @countDown(ptr addrspace(1) %b, i64 10000000)
  %ok1 = icmp eq i64 %1, 213
  %ok2 = icmp eq i64 %2, 41
  %ok3 = icmp eq i64 %3, 537
  %ok4 = icmp eq i64 %4, 9
  %s4 = select i1 %ok4, i32 0, i32 4
  %s3 = select i1 %ok3, i32 %s4, i32 3
  %s2 = select i1 %ok2, i32 %s3, i32 2
  %s1 = select i1 %ok1, i32 %s2, i32 1
  ret i32 %s1
}
