; Inline PTX with a tied operand; contraction, approximation and flushing only where the IR allows them.
; lathe: -mtriple=nvptx64 -O2
; drop: ^(\.|\s*\.reg|\s*\.param|\)|\{|$)
define i32 @tied(i32 %sum, i32 %x, ptr %p) {
  %r = call i32 asm "mad.lo.s32 $0, $1, $2, $0;", "=r,r,n,0"(i32 %x, i32 3, i32 %sum)
  call void asm sideeffect "st.f32 [$0], $1;", "l,f,~{memory}"(ptr %p, float 1.0)
  %both = add i32 %r, %sum
  ret i32 %both
}

define float @exact(float %a, float %b) {
  %product = fmul float %a, %b
  %sum = fadd float %product, 1.0
  %r = fdiv float %sum, %b
  ret float %r
}

define float @relaxed(float %a, float %b) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %product = fmul contract float %a, %b
  %sum = fadd contract float %product, 1.0
  %quotient = fdiv afn float %sum, %b
  %r = call afn float @llvm.exp.f32(float %quotient)
  ret float %r
}

; ==== lathe -mtriple=nvptx64 -O2
;> 	ld.param.b32 %r1, [tied_param_0];
;> 	ld.param.b32 %r2, [tied_param_1];
;> 	ld.param.b64 %rd1, [tied_param_2];
;> 	mov.b32 %r3, %r1;
;> 	mad.lo.s32 %r3, %r2, 3, %r3;
;> 	mov.b32 %r4, 1065353216;
;> 	st.f32 [%rd1], %r4;
;> 	add.s32 %r5, %r3, %r1;
;> 	st.param.b32 [func_retval0], %r5;
;> 	ret;
;> }
;> 	ld.param.b32 %r1, [exact_param_0];
;> 	ld.param.b32 %r2, [exact_param_1];
;> 	mul.rn.f32 %r3, %r1, %r2;
;> 	add.rn.f32 %r4, %r3, 0f3F800000;
;> 	div.rn.f32 %r5, %r4, %r2;
;> 	st.param.b32 [func_retval0], %r5;
;> 	ret;
;> }
;> 	ld.param.b32 %r1, [relaxed_param_0];
;> 	ld.param.b32 %r2, [relaxed_param_1];
;> 	fma.rn.ftz.f32 %r3, %r1, %r2, 0f3F800000;
;> 	div.full.ftz.f32 %r4, %r3, %r2;
;> 	mul.rn.ftz.f32 %r5, %r4, 0f3FB8AA3B;
;> 	ex2.approx.ftz.f32 %r6, %r5;
;> 	st.param.b32 [func_retval0], %r6;
;> 	ret;
;> }
