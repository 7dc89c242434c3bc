; Neighbours join, unless their alignment is unknown, an index may wrap, or a store or a barrier may come between.
; lathe: -mtriple=nvptx64 -O2
; keep: ^\.visible|(ld|st)\.(global|shared)|bar
declare void @llvm.nvvm.barrier0()

define void @joined(ptr addrspace(1) %p, ptr addrspace(3) %s, i32 %i) {
  %j = add nsw i32 %i, 1
  %pi = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %pj = getelementptr i32, ptr addrspace(1) %p, i32 %j
  %b = load float, ptr addrspace(1) %pj
  %s1 = getelementptr i32, ptr addrspace(3) %s, i32 1
  store float %b, ptr addrspace(3) %s, align 8
  %a = load i32, ptr addrspace(1) %pi, align 8
  store i32 %a, ptr addrspace(3) %s1
  ret void
}

define i32 @index_may_wrap(ptr addrspace(1) %p, i32 %i) {
  %j = add i32 %i, 1
  %pi = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %pj = getelementptr i32, ptr addrspace(1) %p, i32 %j
  %a = load i32, ptr addrspace(1) %pi, align 8
  %b = load i32, ptr addrspace(1) %pj
  %r = add i32 %a, %b
  ret i32 %r
}

define i32 @store_between(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %p1 = getelementptr i32, ptr addrspace(1) %p, i32 1
  %a = load i32, ptr addrspace(1) %p, align 8
  store i32 0, ptr addrspace(1) %q
  %b = load i32, ptr addrspace(1) %p1
  %r = add i32 %a, %b
  ret i32 %r
}

define i32 @load_between(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %p1 = getelementptr i32, ptr addrspace(1) %p, i32 1
  store i32 %x, ptr addrspace(1) %p, align 8
  %r = load i32, ptr addrspace(1) %q
  store i32 %x, ptr addrspace(1) %p1
  ret i32 %r
}

define i32 @barrier_between(ptr addrspace(1) %p) {
  %p1 = getelementptr i32, ptr addrspace(1) %p, i32 1
  %a = load i32, ptr addrspace(1) %p, align 8
  call void @llvm.nvvm.barrier0()
  %b = load i32, ptr addrspace(1) %p1
  %r = add i32 %a, %b
  ret i32 %r
}

; ==== lathe -mtriple=nvptx64 -O2
;> .visible .func joined(
;> 	ld.global.v2.b32 {%r1, %r2}, [%rd5];
;> 	st.shared.v2.b32 [%rd2], {%r3, %r4};
;> .visible .func (.param .b32 func_retval0) index_may_wrap(
;> 	ld.global.b32 %r3, [%rd4];
;> 	ld.global.b32 %r4, [%rd6];
;> .visible .func (.param .b32 func_retval0) store_between(
;> 	ld.global.b32 %r1, [%rd1];
;> 	st.global.b32 [%rd2], 0;
;> 	ld.global.b32 %r2, [%rd1+4];
;> .visible .func (.param .b32 func_retval0) load_between(
;> 	st.global.b32 [%rd1], %r1;
;> 	ld.global.b32 %r2, [%rd2];
;> 	st.global.b32 [%rd1+4], %r1;
;> .visible .func (.param .b32 func_retval0) barrier_between(
;> 	.param .b64 barrier_between_param_0
;> 	ld.param.b64 %rd1, [barrier_between_param_0];
;> 	ld.global.b32 %r1, [%rd1];
;> 	bar.sync 0;
;> 	ld.global.b32 %r2, [%rd1+4];
