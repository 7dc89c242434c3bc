; A cold block goes last, a loop that tests at its top is rotated and aligned, and equal ends of blocks are shared.
; lathe: -O2
; keep: ^[.\w]+:|^\s(j|call|ret|\.p2align)
declare void @a()
declare void @b()
declare void @c()
declare void @d()
declare i1 @test()

define void @cold_last(i1 %rare) nounwind {
  br i1 %rare, label %slow, label %join, !prof !0
slow:
  call void @a()
  br label %join
join:
  call void @b()
  notail call void @c()
  ret void
}

define void @rotated() nounwind {
entry:
  br label %head
head:
  call void @a()
  %more = call i1 @test()
  br i1 %more, label %body, label %exit
body:
  call void @b()
  br label %head
exit:
  ret void
}

define void @merged(i1 %which) nounwind {
  br i1 %which, label %left, label %right
left:
  call void @a()
  call void @c()
  call void @d()
  br label %join
right:
  call void @b()
  call void @c()
  call void @d()
  br label %join
join:
  notail call void @a()
  ret void
}

; Both sides end in the same test and call.
define void @merged_blocks(i1 %which) nounwind {
  br i1 %which, label %left, label %right
left:
  call void @a()
  %l = call i1 @test()
  br i1 %l, label %left_then, label %join
left_then:
  call void @c()
  br label %join
right:
  call void @b()
  %r = call i1 @test()
  br i1 %r, label %right_then, label %join
right_then:
  call void @c()
  br label %join
join:
  notail call void @d()
  ret void
}

define void @kept_apart(i1 %which) nounwind {
  br i1 %which, label %left, label %right
left:
  call void @a()
  call void @c() nomerge
  call void @d() nomerge
  br label %join
right:
  call void @b()
  call void @c() nomerge
  call void @d() nomerge
  br label %join
join:
  notail call void @a()
  ret void
}

; Each handler ends in an indirect jump of its own.
define void @interpreter(ptr %code) nounwind {
entry:
  br label %dispatch
dispatch:
  %handler = load volatile ptr, ptr %code
  indirectbr ptr %handler, [label %first, label %second, label %stop]
first:
  call void @a()
  br label %dispatch
second:
  call void @b()
  br label %dispatch
stop:
  ret void
}

@handlers = constant [3 x ptr]
  [ptr blockaddress(@interpreter, %first), ptr blockaddress(@interpreter, %second), ptr blockaddress(@interpreter, %stop)]

!0 = !{!"branch_weights", i32 1, i32 1000}

; ==== lathe -O2
;> 	.p2align	4
;> cold_last:
;> 	jne	.LB7_0
;> .LB7_1:
;> 	callq	b@PLT
;> 	callq	c@PLT
;> 	retq
;> .LB7_0:
;> 	callq	a@PLT
;> 	jmp	.LB7_1
;> .LB7_2:
;> 	.p2align	4
;> rotated:
;> 	jmp	.LB8_0
;> 	.p2align	4
;> .LB8_1:
;> 	callq	b@PLT
;> .LB8_0:
;> 	callq	a@PLT
;> 	callq	test@PLT
;> 	jne	.LB8_1
;> 	retq
;> .LB8_2:
;> 	.p2align	4
;> merged:
;> 	je	.LB9_0
;> 	callq	a@PLT
;> 	jmp	.LB9_1
;> .LB9_0:
;> 	callq	b@PLT
;> .LB9_1:
;> 	callq	c@PLT
;> 	callq	d@PLT
;> 	callq	a@PLT
;> 	retq
;> .LB9_2:
;> 	.p2align	4
;> merged_blocks:
;> 	je	.LB10_0
;> 	callq	a@PLT
;> 	jmp	.LB10_1
;> .LB10_0:
;> 	callq	b@PLT
;> .LB10_1:
;> 	callq	test@PLT
;> 	je	.LB10_2
;> 	callq	c@PLT
;> .LB10_2:
;> 	callq	d@PLT
;> 	retq
;> .LB10_3:
;> 	.p2align	4
;> kept_apart:
;> 	je	.LB11_0
;> 	callq	a@PLT
;> 	callq	c@PLT
;> 	callq	d@PLT
;> 	jmp	.LB11_1
;> .LB11_0:
;> 	callq	b@PLT
;> 	callq	c@PLT
;> 	callq	d@PLT
;> .LB11_1:
;> 	callq	a@PLT
;> 	retq
;> .LB11_2:
;> 	.p2align	4
;> interpreter:
;> 	jmpq	*%rax
;> .Laddress11.interpreter.first:
;> .LB12_0:
;> 	callq	a@PLT
;> 	jmpq	*%rax
;> .Laddress11.interpreter.second:
;> .LB12_1:
;> 	callq	b@PLT
;> 	jmpq	*%rax
;> .Laddress11.interpreter.stop:
;> .LB12_2:
;> 	retq
;> .LB12_3:
;> 	.p2align	4
;> handlers:
