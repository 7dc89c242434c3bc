; One aligned depot; %SP only where a generic address is used; no epilogue; dynamic allocation.
; lathe: -mtriple=nvptx64 -O2
; drop: ^(\.version|\.target|\.address_size|\s*\.param|\)|\{|$)
declare void @use(ptr)

define i32 @only_local(i32 %i, i32 %x) {
  %bytes = alloca [3 x i8]
  %array = alloca [8 x i32], align 32
  %at = getelementptr i32, ptr %array, i32 %i
  store volatile i32 %x, ptr %at
  store volatile i8 1, ptr %bytes
  %third = getelementptr i32, ptr %array, i32 2
  %r = load volatile i32, ptr %third
  ret i32 %r
}

define void @escapes() {
  %first = alloca i64
  %second = alloca i64
  store i64 7, ptr %second
  call void @use(ptr %first)
  call void @use(ptr %second)
  ret void
}

define void @dynamic(i64 %n) {
  %mark = call ptr @llvm.stacksave()
  %room = alloca i32, i64 %n, align 16
  call void @use(ptr %room)
  call void @llvm.stackrestore(ptr %mark)
  ret void
}

; ==== lathe -mtriple=nvptx64 -O2
;> .extern .func use(
;> .visible .func (.param .b32 func_retval0) only_local(
;> 	.reg .b16 %rs<2>;
;> 	.reg .b32 %r<3>;
;> 	.reg .b64 %rd<5>;
;> 	.reg .b64 %SPL;
;> 	.local .align 32 .b8 __local_depot0[64];
;> 	mov.b64 %SPL, __local_depot0;
;> 	ld.param.s32 %rd1, [only_local_param_0];
;> 	ld.param.b32 %r1, [only_local_param_1];
;> 	shl.b64 %rd2, %rd1, 2;
;> 	add.u64 %rd3, %SPL, 32;
;> 	add.s64 %rd4, %rd3, %rd2;
;> 	st.local.b32 [%rd4], %r1;
;> 	mov.b16 %rs1, 1;
;> 	st.local.b8 [%SPL], %rs1;
;> 	ld.local.b32 %r2, [%SPL+40];
;> 	st.param.b32 [func_retval0], %r2;
;> 	ret;
;> }
;> .visible .func escapes()
;> 	.reg .b64 %rd<3>;
;> 	.reg .b64 %SP;
;> 	.reg .b64 %SPL;
;> 	.local .align 8 .b8 __local_depot1[16];
;> 	mov.b64 %SPL, __local_depot1;
;> 	cvta.local.u64 %SP, %SPL;
;> 	add.u64 %rd1, %SP, 8;
;> 	add.u64 %rd2, %SP, 0;
;> 	st.local.b64 [%SPL], 7;
;> 	{
;> 	st.param.b64 [$argument0], %rd1;
;> 	call use, ($argument0);
;> 	}
;> 	{
;> 	st.param.b64 [$argument0], %rd2;
;> 	call use, ($argument0);
;> 	}
;> 	ret;
;> }
;> .visible .func dynamic(
;> 	.reg .b64 %rd<8>;
;> 	ld.param.b64 %rd1, [dynamic_param_0];
;> 	stacksave.u64 %rd2;
;> 	cvta.local.u64 %rd3, %rd2;
;> 	shl.b64 %rd4, %rd1, 2;
;> 	alloca.u64 %rd5, %rd4, 16;
;> 	cvta.local.u64 %rd6, %rd5;
;> 	{
;> 	st.param.b64 [$argument0], %rd6;
;> 	call use, ($argument0);
;> 	}
;> 	cvta.to.local.u64 %rd7, %rd3;
;> 	stackrestore.u64 %rd7;
;> 	ret;
;> }
