; Kernel and device parameters, aggregates, launch bounds, and calls through an address.
; lathe: -mtriple=nvptx64 -mcpu=sm_90 -O2
; drop: ^(\s*\.reg .b\d+ %r|$)
%pair = type { i8, double }

declare signext i8 @narrow(i1 zeroext, half, <4 x float>)
declare i32 @printf(ptr, ...)

define ptx_kernel void @kernel(i8 %byte, ptr byval([4 x i32]) align 4 %table, i32 %i, ptr %out) "nvvm.maxntid"="16,8" "nvvm.minctasm"="2" {
  %at = getelementptr i32, ptr %table, i32 %i
  %entry = load i32, ptr %at
  store i32 %entry, ptr %out
  ret void
}

define ptx_kernel void @writes_its_copy(ptr byval([2 x i64]) align 8 %table, ptr %f) "nvvm.reqntid"="64" "nvvm.cluster_dim"="2,1,1" {
  call void %f(ptr %table)
  ret void
}

define %pair @aggregates(%pair %in, ptr byval(%pair) align 8 %other, <4 x float> %lanes) {
  %byte = call i8 @narrow(i1 true, half 1.0, <4 x float> %lanes)
  %at = getelementptr %pair, ptr %other, i32 0, i32 1
  %real = load double, ptr %at
  %first = insertvalue %pair %in, i8 %byte, 0
  %both = insertvalue %pair %first, double %real, 1
  ret %pair %both
}

define void @odd_calls(ptr %format) {
  call i32 (ptr, ...) @printf(ptr %format, i32 1, double 2.0)
  call void @narrow(i64 5)
  ret void
}

; ==== lathe -mtriple=nvptx64 -mcpu=sm_90 -O2
;> .version 8.0
;> .target sm_90
;> .address_size 64
;> .extern .func (.param .b32 func_retval0) narrow(
;> 	.param .b32 narrow_param_0,
;> 	.param .align 2 .b8 narrow_param_1[2],
;> 	.param .align 16 .b8 narrow_param_2[16]
;> );
;> .extern .func (.param .b32 func_retval0) printf(
;> 	.param .b64 printf_param_0,
;> 	.param .b64 printf_param_1
;> );
;> .visible .entry kernel(
;> 	.param .b8 kernel_param_0,
;> 	.param .align 4 .b8 kernel_param_1[16],
;> 	.param .b32 kernel_param_2,
;> 	.param .b64 kernel_param_3
;> )
;> .maxntid 16, 8
;> .minnctapersm 2
;> {
;> 	ld.param.s32 %rd1, [kernel_param_2];
;> 	ld.param.b64 %rd2, [kernel_param_3];
;> 	cvta.to.global.u64 %rd3, %rd2;
;> 	shl.b64 %rd4, %rd1, 2;
;> 	mov.b64 %rd5, kernel_param_1;
;> 	add.s64 %rd6, %rd5, %rd4;
;> 	ld.param.b32 %r1, [%rd6];
;> 	st.global.b32 [%rd3], %r1;
;> 	ret;
;> }
;> .visible .entry writes_its_copy(
;> 	.param .align 8 .b8 writes_its_copy_param_0[16],
;> 	.param .b64 writes_its_copy_param_1
;> )
;> .reqntid 64
;> .explicitcluster
;> .reqnctapercluster 2, 1, 1
;> {
;> 	.reg .b64 %SP;
;> 	.reg .b64 %SPL;
;> 	.local .align 8 .b8 __local_depot1[16];
;> 	mov.b64 %SPL, __local_depot1;
;> 	cvta.local.u64 %SP, %SPL;
;> 	ld.param.b64 %rd1, [writes_its_copy_param_0];
;> 	st.local.b64 [%SPL], %rd1;
;> 	ld.param.b64 %rd2, [writes_its_copy_param_0+8];
;> 	st.local.b64 [%SPL+8], %rd2;
;> 	add.u64 %rd3, %SP, 0;
;> 	ld.param.b64 %rd4, [writes_its_copy_param_1];
;> 	{
;> 	.param .b64 $argument0;
;> 	st.param.b64 [$argument0], %rd3;
;> 	$prototype0: .callprototype _ (.param .b64 _);
;> 	call %rd4, ($argument0), $prototype0;
;> 	}
;> 	ret;
;> }
;> .visible .func (.param .align 8 .b8 func_retval0[16]) aggregates(
;> 	.param .align 8 .b8 aggregates_param_0[16],
;> 	.param .align 8 .b8 aggregates_param_1[16],
;> 	.param .align 16 .b8 aggregates_param_2[16]
;> )
;> {
;> 	ld.param.v4.b32 {%r1, %r2, %r3, %r4}, [aggregates_param_2];
;> 	{
;> 	.param .b32 $argument0;
;> 	.param .align 2 .b8 $argument1[2];
;> 	.param .align 16 .b8 $argument2[16];
;> 	.param .b32 $result;
;> 	st.param.b32 [$argument0], 1;
;> 	st.param.b16 [$argument1], 15360;
;> 	st.param.v4.b32 [$argument2], {%r1, %r2, %r3, %r4};
;> 	call ($result), narrow, ($argument0, $argument1, $argument2);
;> 	ld.param.u8 %rs1, [$result];
;> 	}
;> 	ld.param.b64 %rd1, [aggregates_param_1+8];
;> 	st.param.b8 [func_retval0], %rs1;
;> 	st.param.b64 [func_retval0+8], %rd1;
;> 	ret;
;> }
;> .visible .func odd_calls(
;> 	.param .b64 odd_calls_param_0
;> )
;> {
;> 	.reg .b64 %SP;
;> 	.reg .b64 %SPL;
;> 	.local .align 8 .b8 __local_depot3[16];
;> 	mov.b64 %SPL, __local_depot3;
;> 	cvta.local.u64 %SP, %SPL;
;> 	ld.param.b64 %rd1, [odd_calls_param_0];
;> 	st.local.b32 [%SPL], 1;
;> 	st.local.b64 [%SPL+8], 4611686018427387904;
;> 	add.u64 %rd2, %SP, 0;
;> 	{
;> 	.param .b64 $argument0;
;> 	.param .b64 $argument1;
;> 	.param .b32 $result;
;> 	st.param.b64 [$argument0], %rd1;
;> 	st.param.b64 [$argument1], %rd2;
;> 	call ($result), printf, ($argument0, $argument1);
;> 	}
;> 	{
;> 	.param .b64 $argument0;
;> 	st.param.b64 [$argument0], 5;
;> 	.reg .b64 %callee;
;> 	mov.b64 %callee, narrow;
;> 	$prototype0: .callprototype _ (.param .b64 _);
;> 	call %callee, ($argument0), $prototype0;
;> 	}
;> 	ret;
;> }
