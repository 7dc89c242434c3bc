; lathe: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100
; keep: ^(\w+:|\.LB|\t[svg])
; A uniform branch stays a scalar one, and a divergent one changes exec.
define amdgpu_kernel void @uniform(ptr addrspace(1) %out, i32 %n) {
  %small = icmp slt i32 %n, 5
  br i1 %small, label %store, label %done
store:
  store i32 %n, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

; The lanes that skip the load keep their constant, and the others merge their comparison into it.
define i1 @boolean_phi(ptr addrspace(1) %in, i32 %x) {
entry:
  %small = icmp slt i32 %x, 5
  br i1 %small, label %test, label %done
test:
  %value = load i32, ptr addrspace(1) %in
  %equal = icmp eq i32 %value, %x
  br label %done
done:
  %found = phi i1 [ false, %entry ], [ %equal, %test ]
  ret i1 %found
}

; Each lane keeps the comparison, and the counter, of its own last iteration.
define i32 @after_loop(ptr addrspace(1) %in, i32 %limit) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %value = load volatile i32, ptr addrspace(1) %in
  %negative = icmp slt i32 %value, 0
  %next = add i32 %i, 1
  %below = icmp ult i32 %next, %limit
  %more = or i1 %below, %negative
  br i1 %more, label %loop, label %done
done:
  %result = select i1 %negative, i32 %i, i32 7
  ret i32 %result
}

; ==== lathe -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100
;> uniform:
;> 	s_load_b64 s[2:3], s[0:1], 0
;> 	s_load_b32 s0, s[0:1], 8
;> 	s_waitcnt lgkmcnt(0)
;> 	s_cmp_lt_i32 s0, 5
;> 	s_cbranch_scc0 .LB2_0
;> 	v_mov_b32_e32 v0, 0
;> 	v_mov_b32_e32 v1, s0
;> 	global_store_b32 v0, v1, s[2:3]
;> .LB2_0:
;> 	s_endpgm
;> .LB2_1:
;> boolean_phi:
;> 	s_waitcnt vmcnt(0) lgkmcnt(0)
;> 	v_cmp_gt_i32_e32 vcc_lo, 5, v2
;> 	s_mov_b32 s1, 0
;> 	s_and_saveexec_b32 s0, vcc_lo
;> 	s_cbranch_execz .LB3_0
;> 	global_load_b32 v0, v[0:1], off
;> 	s_waitcnt vmcnt(0)
;> 	v_cmp_eq_u32_e64 s1, v0, v2
;> .LB3_0:
;> 	s_or_b32 exec_lo, exec_lo, s0
;> 	v_cndmask_b32_e64 v0, 0, 1, s1
;> 	s_setpc_b64 s[30:31]
;> .LB3_1:
;> after_loop:
;> 	s_waitcnt vmcnt(0) lgkmcnt(0)
;> 	s_mov_b32 s0, 0
;> 	s_mov_b32 s1, exec_lo
;> .LB4_0:
;> 	v_mov_b32_e32 v3, s0
;> 	global_load_b32 v4, v[0:1], off glc dlc
;> 	s_waitcnt vmcnt(0)
;> 	s_waitcnt_vscnt null, 0
;> 	v_cmp_gt_i32_e32 vcc_lo, 0, v4
;> 	s_add_i32 s0, s0, 1
;> 	v_cmp_lt_u32_e64 s3, s0, v2
;> 	s_or_b32 s3, s3, vcc_lo
;> 	s_and_not1_b32 s2, s2, exec_lo
;> 	s_or_b32 s2, s2, vcc_lo
;> 	s_and_b32 exec_lo, exec_lo, s3
;> 	s_cbranch_execnz .LB4_0
;> 	s_or_b32 exec_lo, exec_lo, s1
;> 	v_cndmask_b32_e64 v0, 7, v3, s2
;> 	s_setpc_b64 s[30:31]
;> .LB4_1:
