; A vote is neither sunk to its user, nor merged with an equal one under another branch, nor hoisted from a loop, even if
; its declaration calls it pure. What a noalias parameter points to may change at a barrier.
; lathe: -mtriple=nvptx64 -O2
; keep: ^\.visible|^\$|vote|bra |bar|\.global
declare i32 @llvm.nvvm.vote.ballot.sync(i32, i1) memory(none)
declare void @llvm.nvvm.barrier0()

define i32 @stays_put(i1 %own, i32 %mask) {
entry:
  %before = call i32 @llvm.nvvm.vote.ballot.sync(i32 %mask, i1 true)
  br i1 %own, label %loop, label %done
loop:
  %sum = phi i32 [ %before, %entry ], [ %next, %loop ]
  %again = call i32 @llvm.nvvm.vote.ballot.sync(i32 %mask, i1 true)
  %next = add i32 %sum, %again
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  %r = phi i32 [ 0, %entry ], [ %next, %loop ]
  ret i32 %r
}

define ptx_kernel void @reads_again(ptr addrspace(1) noalias %flag, ptr addrspace(1) noalias %out) {
  %slot = alloca i32
  store i32 1, ptr %slot
  %one = load i32, ptr %slot
  store i32 %one, ptr addrspace(1) %flag
  call void @llvm.nvvm.barrier0()
  %now = load i32, ptr addrspace(1) %flag
  store i32 %now, ptr addrspace(1) %out
  ret void
}

; ==== lathe -mtriple=nvptx64 -O2
;> .visible .func (.param .b32 func_retval0) stays_put(
;> 	vote.sync.ballot.b32 %r2, %p2, %r1;
;> 	@%p1 bra $L__BB0_3;
;> 	bra $L__BB0_2;
;> $L__BB0_1:
;> 	vote.sync.ballot.b32 %r7, %p2, %r1;
;> 	@%p3 bra $L__BB0_1;
;> $L__BB0_2:
;> $L__BB0_3:
;> 	bra $L__BB0_1;
;> .visible .entry reads_again(
;> 	st.global.b32 [%rd1], 1;
;> 	bar.sync 0;
;> 	ld.global.b32 %r1, [%rd1];
;> 	st.global.b32 [%rd2], %r1;
