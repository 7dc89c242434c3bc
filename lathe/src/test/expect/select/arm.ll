; What sets ARM's code apart: predication, carries in the flags, stepping and multiple accesses, islands, and the EHABI.
; lathe: -mtriple=armv7-linux-gnueabihf -mattr=-neon -relocation-model=pic
; drop: ^\s*\.(file|syntax|arch|fpu|arm|text|globl|type|p2align|size|eabi|section|fnstart|fnend|cantunwind)

@counter = external global i32

declare void @use(ptr)

define void @store_unless_null(ptr %p, i32 %x) nounwind {
  %is_null = icmp eq ptr %p, null
  br i1 %is_null, label %done, label %store
store:
  store i32 %x, ptr %p
  br label %done
done:
  ret void
}

define i32 @add_if_less(i32 %x, i32 %y) nounwind {
  %less = icmp slt i32 %x, %y
  %scaled = shl i32 %y, 2
  %sum = add i32 %x, %scaled
  %r = select i1 %less, i32 %sum, i32 %x
  ret i32 %r
}

define i64 @larger_plus_one(i64 %x, i64 %y) nounwind {
  %less = icmp slt i64 %x, %y
  %larger = select i1 %less, i64 %y, i64 %x
  %r = add i64 %larger, 1
  ret i64 %r
}

define void @copy_bytes(ptr %to, ptr %from, i32 %count) nounwind {
entry:
  br label %loop
loop:
  %t = phi ptr [ %to, %entry ], [ %t.next, %loop ]
  %f = phi ptr [ %from, %entry ], [ %f.next, %loop ]
  %n = phi i32 [ %count, %entry ], [ %n.next, %loop ]
  %byte = load i8, ptr %f
  store i8 %byte, ptr %t
  %t.next = getelementptr i8, ptr %t, i32 1
  %f.next = getelementptr i8, ptr %f, i32 1
  %n.next = add i32 %n, -1
  %more = icmp ne i32 %n.next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @store_three(ptr %p, i32 %a, i32 %b, i32 %c) nounwind {
  %second = getelementptr i32, ptr %p, i32 1
  %third = getelementptr i32, ptr %p, i32 2
  store i32 %c, ptr %third
  store i32 %a, ptr %p
  store i32 %b, ptr %second
  ret void
}

define double @scaled_counter(double %x) {
  %object = alloca [100 x i8]
  call void @use(ptr %object)
  %count = load i32, ptr @counter
  %real = sitofp i32 %count to double
  %product = fmul double %real, 1.1
  %r = fadd double %product, %x
  ret double %r
}

define i64 @field_plus_product(i32 %x, i32 %y, i32 %unused, ptr %p) nounwind {
  %field = getelementptr i8, ptr %p, i32 16
  %sum = load i64, ptr %field, align 1
  %left = zext i32 %x to i64
  %right = zext i32 %y to i64
  %product = mul i64 %left, %right
  %r = add i64 %sum, %product
  ret i64 %r
}

; ==== lathe -mtriple=armv7-linux-gnueabihf -mattr=-neon -relocation-model=pic
;> store_unless_null:
;> 	cmp r0, #0
;> 	bxeq lr
;> 	str r1, [r0]
;> 	bx lr
;> .LB4_1:
;> add_if_less:
;> 	cmp r0, r1
;> 	addlt r0, r0, r1, lsl #2
;> 	bx lr
;> .LB5_1:
;> larger_plus_one:
;> 	cmp r0, r2
;> 	sbcs r12, r1, r3
;> 	movlt r0, r2
;> 	movlt r1, r3
;> 	adds r0, r0, #1
;> 	adc r1, r1, #0
;> 	bx lr
;> .LB6_1:
;> copy_bytes:
;> .LB7_1:
;> 	ldrb r3, [r1], #1
;> 	strb r3, [r0], #1
;> 	subs r2, r2, #1
;> 	bne .LB7_1
;> 	bx lr
;> .LB7_2:
;> store_three:
;> 	stmia r0, {r1, r2, r3}
;> 	bx lr
;> .LB8_1:
;> scaled_counter:
;> 	push {r4, lr}
;> 	vpush {d8}
;> 	sub sp, sp, #104
;> 	vmov.f64 d8, d0
;> 	mov r0, sp
;> 	bl use
;> 	ldr r0, .Lpool5_1
;> .Lpc5_0:
;> 	ldr r0, [pc, r0]
;> 	vldr s0, [r0]
;> 	vcvt.f64.s32 d0, s0
;> 	vldr d1, .Lpool5_2
;> 	vmla.f64 d8, d0, d1
;> 	vmov.f64 d0, d8
;> 	add sp, sp, #104
;> 	vpop {d8}
;> 	pop {r4, pc}
;> .Lpool5_1:
;> 	.long	counter(GOT_PREL)-(.Lpc5_0-.Lpool5_1+8)
;> .Lpool5_2:
;> 	.quad	4607632778762754458
;> .LB9_1:
;> 	.save	{r4, lr}
;> 	.vsave	{d8}
;> 	.pad	#104
;> field_plus_product:
;> 	ldr r2, [r3, #16]
;> 	ldr r3, [r3, #20]
;> 	umlal r2, r3, r0, r1
;> 	mov r1, r3
;> 	mov r0, r2
;> 	bx lr
;> .LB10_1:
