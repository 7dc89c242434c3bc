; State spaces, initializers, non-coherent and wide loads, scoped atomics and fences.
; lathe: -mtriple=nvptx64 -O2
; drop: ^(\s*\.reg|\s*\.param|\s*ld\.param|\)|\{|$)
@table = addrspace(1) global [2 x ptr] [ptr getelementptr (i8, ptr @plain, i64 4), ptr @atomics]
@packed = addrspace(1) global <{ i8, ptr addrspace(4) }> <{ i8 1, ptr addrspace(4) @.text }>
@plain = global [4 x i32] [i32 1, i32 258, i32 0, i32 0]
@.text = private addrspace(4) constant [3 x i8] c"hi\00"
@tile = internal addrspace(3) global [32 x float] undef, align 16
@dynamic = external addrspace(3) global [0 x i8], align 16

define ptx_kernel void @copy(ptr noalias %from, ptr noalias %to, ptr %other) {
  %second = getelementptr float, ptr %from, i64 1
  %a = load float, ptr %from, align 8
  %b = load float, ptr %second
  %written = load i32, ptr %to
  %aliased = load i32, ptr %other
  %sum = add i32 %written, %aliased
  store i32 %sum, ptr @plain
  store i32 %sum, ptr %to
  store float %b, ptr addrspace(3) @tile, align 16
  store float %a, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i64 4)
  store volatile i8 1, ptr addrspacecast (ptr addrspace(3) @dynamic to ptr)
  ret void
}

define i32 @atomics(ptr %p, ptr addrspace(3) %s, i32 %x) {
  %a = atomicrmw sub ptr addrspace(3) %s, i32 %x syncscope("block") monotonic
  %b = atomicrmw umax ptr %p, i32 %a syncscope("device") seq_cst
  %c = load atomic i32, ptr %p syncscope("agent") acquire, align 4
  store atomic i32 %b, ptr %p release, align 4
  fence syncscope("workgroup") acq_rel
  %pair = cmpxchg ptr %p, i32 %c, i32 0 acquire monotonic
  %old = extractvalue { i32, i1 } %pair, 0
  ret i32 %old
}

; ==== lathe -mtriple=nvptx64 -O2
;> .version 8.0
;> .target sm_80
;> .address_size 64
;> .extern .shared .align 16 .u8 dynamic[];
;> .visible .func (.param .b32 func_retval0) atomics(
;> .visible .global .align 4 .u8 plain[16] = {1, 0, 0, 0, 2, 1, 0, 0};
;> .visible .global .align 8 .u64 table[2] = {generic(plain)+4, atomics};
;> .const .align 1 .u8 _$_L_$_text[3] = {104, 105, 0};
;> .visible .global .align 1 .u8 packed[9] = {1, 0xFF(_$_L_$_text), 0xFF00(_$_L_$_text), 0xFF0000(_$_L_$_text), 0xFF000000(_$_L_$_text), 0xFF00000000(_$_L_$_text), 0xFF0000000000(_$_L_$_text), 0xFF000000000000(_$_L_$_text), 0xFF00000000000000(_$_L_$_text)};
;> .shared .align 16 .u8 tile[128];
;> .visible .entry copy(
;> 	cvta.to.global.u64 %rd4, %rd3;
;> 	cvta.to.global.u64 %rd5, %rd2;
;> 	cvta.to.global.u64 %rd6, %rd1;
;> 	ld.global.nc.v2.b32 {%r1, %r2}, [%rd6];
;> 	ld.global.b32 %r3, [%rd5];
;> 	ld.global.b32 %r4, [%rd4];
;> 	add.s32 %r5, %r3, %r4;
;> 	st.global.b32 [plain], %r5;
;> 	st.global.b32 [%rd5], %r5;
;> 	st.shared.v2.b32 [tile], {%r2, %r1};
;> 	mov.b16 %rs1, 1;
;> 	st.volatile.shared.b8 [dynamic], %rs1;
;> 	ret;
;> }
;> .visible .func (.param .b32 func_retval0) atomics(
;> 	neg.s32 %r2, %r1;
;> 	atom.relaxed.cta.shared.add.u32 %r3, [%rd2], %r2;
;> 	fence.sc.gpu;
;> 	atom.acq_rel.gpu.max.u32 %r4, [%rd1], %r3;
;> 	ld.acquire.gpu.b32 %r5, [%rd1];
;> 	st.release.sys.b32 [%rd1], %r4;
;> 	fence.acq_rel.cta;
;> 	atom.acquire.sys.cas.b32 %r6, [%rd1], %r5, 0;
;> 	st.param.b32 [func_retval0], %r6;
;> 	ret;
;> }
