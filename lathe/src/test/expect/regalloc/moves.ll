; lathe: -O2 -relocation-model=pic
; drop: ^\s*\.[a-z]

declare void @work(ptr)
declare i64 @next()

; An operand that lives on is not copied for the sake of an add.
define i64 @three_addresses(i64 %a, i64 %b, ptr %p) {
  %sum = add i64 %a, %b
  store i64 %sum, ptr %p
  %product = mul i64 %a, %b
  ret i64 %product
}

; The sum is commuted into the register of its phi.
define double @accumulates(ptr %p, ptr %end) {
entry:
  br label %loop
loop:
  %q = phi ptr [ %p, %entry ], [ %following, %loop ]
  %total = phi double [ 0.0, %entry ], [ %sum, %loop ]
  %following = getelementptr double, ptr %q, i64 1
  %x = load double, ptr %q
  %square = fmul double %x, %x
  %sum = fadd double %square, %total
  %done = icmp eq ptr %following, %end
  br i1 %done, label %exit, label %loop
exit:
  ret double %sum
}

; Only the path that calls moves the argument to a callee-saved register.
define i64 @fast_path(ptr %p) {
entry:
  %cached = load i64, ptr %p
  %missing = icmp eq i64 %cached, 0
  br i1 %missing, label %slow, label %fast
slow:
  call void @work(ptr %p)
  %computed = load i64, ptr %p
  ret i64 %computed
fast:
  ret i64 %cached
}

; No vector register survives a call, so the product is stored and reloaded, but only on the cold path.
define double @cold_call(double %x, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %j, %latch ]
  %y = phi double [ %x, %entry ], [ %z, %latch ]
  %z = fmul double %y, %y
  %flag = load volatile i8, ptr %p
  %rare = icmp eq i8 %flag, 7
  br i1 %rare, label %report, label %latch, !prof !0
report:
  call void @work(ptr %p)
  br label %latch
latch:
  %j = add i64 %i, -1
  %done = icmp eq i64 %j, 0
  br i1 %done, label %exit, label %loop
exit:
  ret double %z
}

; A slot is read in place.
define double @folded_reload(double %x) {
  %n = call i64 @next()
  %y = bitcast i64 %n to double
  %difference = fsub double %y, %x
  ret double %difference
}

!0 = !{!"branch_weights", i32 1, i32 1000}

; ==== lathe -O2 -relocation-model=pic
;> three_addresses:
;> 	leaq	(%rdi,%rsi,1), %rax
;> 	movq	%rax, (%rdx)
;> 	imulq	%rsi, %rdi
;> 	movq	%rdi, %rax
;> 	retq
;> .LB4_0:
;> accumulates:
;> 	xorps	%xmm0, %xmm0
;> .LB5_0:
;> 	movsd	(%rdi), %xmm1
;> 	mulsd	%xmm1, %xmm1
;> 	addsd	%xmm1, %xmm0
;> 	addq	$8, %rdi
;> 	cmpq	%rsi, %rdi
;> 	jne	.LB5_0
;> 	retq
;> .LB5_1:
;> fast_path:
;> 	movq	(%rdi), %rax
;> 	testq	%rax, %rax
;> 	je	.LB6_0
;> 	retq
;> .LB6_0:
;> 	pushq	%rbx
;> 	movq	%rdi, %rbx
;> 	callq	work@PLT
;> 	movq	(%rbx), %rax
;> 	popq	%rbx
;> 	retq
;> .LB6_1:
;> cold_call:
;> 	pushq	%rbx
;> 	pushq	%r14
;> 	pushq	%rax
;> 	movq	%rsi, %r14
;> 	movq	%rdi, %rbx
;> 	jmp	.LB7_0
;> .LB7_1:
;> 	movsd	%xmm0, (%rsp)
;> 	movq	%rbx, %rdi
;> 	callq	work@PLT
;> 	movsd	(%rsp), %xmm0
;> .LB7_2:
;> 	decq	%r14
;> 	je	.LB7_3
;> .LB7_0:
;> 	mulsd	%xmm0, %xmm0
;> 	movzbl	(%rbx), %eax
;> 	cmpb	$7, %al
;> 	jne	.LB7_2
;> 	jmp	.LB7_1
;> .LB7_3:
;> 	popq	%rcx
;> 	popq	%r14
;> 	popq	%rbx
;> 	retq
;> .LB7_4:
;> folded_reload:
;> 	pushq	%rax
;> 	movsd	%xmm0, (%rsp)
;> 	callq	next@PLT
;> 	movq	%rax, %xmm0
;> 	subsd	(%rsp), %xmm0
;> 	popq	%rcx
;> 	retq
;> .LB8_0:
