; Early exits run without a frame, leaves use the red zone, objects share slots, and attributes are honoured.
; lathe: -O2
; drop: ^\s+\.|^$|^\.L

declare void @use(ptr)
declare void @llvm.lifetime.start(ptr)
declare void @llvm.lifetime.end(ptr)

define ptr @earlyExit(ptr %p) {
  %isNull = icmp eq ptr %p, null
  br i1 %isNull, label %none, label %some
none:
  ret ptr null
some:
  call void @use(ptr %p)
  ret ptr %p
}

define void @leaf() {
  %object = alloca i64
  store volatile i64 1, ptr %object
  ret void
}

define void @leafWithoutRedZone() noredzone {
  %object = alloca i64
  store volatile i64 1, ptr %object
  ret void
}

define void @leafWithFramePointer() "frame-pointer"="all" {
  ret void
}

define void @sharing() {
  %first = alloca [1000 x i8]
  %second = alloca [1000 x i8]
  call void @llvm.lifetime.start(ptr %first)
  call void @use(ptr %first)
  call void @llvm.lifetime.end(ptr %first)
  call void @llvm.lifetime.start(ptr %second)
  call void @use(ptr %second)
  call void @llvm.lifetime.end(ptr %second)
  ret void
}

define void @distrustsCaller() "stackrealign" {
  notail call void @use(ptr null)
  ret void
}

define void @bare() naked "frame-pointer"="all" {
  call void asm sideeffect "movl $$1, %ebx; ret", "~{rbx}"()
  unreachable
}

; ==== lathe -O2
;> earlyExit:
;> 	testq	%rdi, %rdi
;> 	je	.LB5_0
;> 	pushq	%rbx
;> 	movq	%rdi, %rbx
;> 	callq	use@PLT
;> 	movq	%rbx, %rax
;> 	popq	%rbx
;> 	retq
;> 	xorl	%eax, %eax
;> 	retq
;> leaf:
;> 	movq	$1, -8(%rsp)
;> 	retq
;> leafWithoutRedZone:
;> 	pushq	%rax
;> 	movq	$1, (%rsp)
;> 	popq	%rcx
;> 	retq
;> leafWithFramePointer:
;> 	pushq	%rbp
;> 	movq	%rsp, %rbp
;> 	popq	%rbp
;> 	retq
;> sharing:
;> 	subq	$1000, %rsp
;> 	movq	%rsp, %rdi
;> 	callq	use@PLT
;> 	movq	%rsp, %rdi
;> 	callq	use@PLT
;> 	addq	$1000, %rsp
;> 	retq
;> distrustsCaller:
;> 	pushq	%rbp
;> 	movq	%rsp, %rbp
;> 	andq	$-16, %rsp
;> 	xorl	%edi, %edi
;> 	callq	use@PLT
;> 	leave
;> 	retq
;> bare:
;> 	movl $1, %ebx; ret
