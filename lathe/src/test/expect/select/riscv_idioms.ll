; Short sequences on RISC-V that the rules, and the shared stages on its behalf, must find.
; lathe: -mtriple=riscv64 -O2
; lathe: -mtriple=riscv64 -O2 -mattr=+zba,+zbb,+unaligned-scalar-mem
; drop: ^\s*\.

@counters = dso_local global [2 x i32] zeroinitializer

define void @misaligned_copy(ptr %to, ptr %from) {
  %half = load i16, ptr %from, align 1
  store i16 %half, ptr %to, align 1
  ret void
}

define i64 @signed_far_field(ptr %record) {
  %field = getelementptr i8, ptr %record, i64 16390
  %short = load i16, ptr %field
  %long = sext i16 %short to i64
  ret i64 %long
}

define void @nothing_needs_the_extension(i32 %x, i32 %y) {
  %shifted = shl i32 %x, 7
  %sum = add i32 %shifted, %y
  store i32 %sum, ptr getelementptr (i32, ptr @counters, i64 1)
  ret void
}

define i64 @high_bit_and_product(i64 %bits, i64 %x) {
  %bit = and i64 %bits, 65536
  %isSet = icmp ne i64 %bit, 0
  br i1 %isSet, label %set, label %clear
set:
  %product = mul i64 %x, 40
  ret i64 %product
clear:
  %shifted = lshr i64 %x, 5
  %field = and i64 %shifted, 1048575
  ret i64 %field
}

define i32 @magnitude_of_byte(ptr %p) {
  %byte = load i8, ptr %p
  %magnitude = call i8 @llvm.abs.i8(i8 %byte, i1 false)
  %r = zext i8 %magnitude to i32
  ret i32 %r
}

define i64 @scaled_low_half(i32 %x) {
  %half = and i32 %x, 65535
  %wide = zext i32 %half to i64
  %r = shl i64 %wide, 20
  ret i64 %r
}

; ==== lathe -mtriple=riscv64 -O2
;> counters:
;> misaligned_copy:
;> 	lbu a2, 0(a1)
;> 	lbu a1, 1(a1)
;> 	sb a2, 0(a0)
;> 	sb a1, 1(a0)
;> 	ret
;> signed_far_field:
;> 	lui a1, 4
;> 	add a0, a0, a1
;> 	lh a0, 6(a0)
;> 	ret
;> nothing_needs_the_extension:
;> 	slli a0, a0, 7
;> 	add a0, a0, a1
;> 	sw a0, counters+4, t1
;> 	ret
;> high_bit_and_product:
;> 	slli a0, a0, 47
;> 	bge a0, zero, .LB6_0
;> 	addi a0, zero, 40
;> 	mul a0, a1, a0
;> 	ret
;> 	slli a0, a1, 39
;> 	srli a0, a0, 44
;> 	ret
;> magnitude_of_byte:
;> 	lb a0, 0(a0)
;> 	sraiw a1, a0, 31
;> 	xor a0, a0, a1
;> 	subw a0, a0, a1
;> 	ret
;> scaled_low_half:
;> 	slli a0, a0, 48
;> 	srli a0, a0, 28
;> 	ret

; ==== lathe -mtriple=riscv64 -O2 -mattr=+zba,+zbb,+unaligned-scalar-mem
;> counters:
;> misaligned_copy:
;> 	lhu a1, 0(a1)
;> 	sh a1, 0(a0)
;> 	ret
;> signed_far_field:
;> 	lui a1, 4
;> 	add a0, a0, a1
;> 	lh a0, 6(a0)
;> 	ret
;> nothing_needs_the_extension:
;> 	slli a0, a0, 7
;> 	add a0, a0, a1
;> 	sw a0, counters+4, t1
;> 	ret
;> high_bit_and_product:
;> 	slli a0, a0, 47
;> 	bge a0, zero, .LB6_0
;> 	sh2add a0, a1, a1
;> 	slli a0, a0, 3
;> 	ret
;> 	slli a0, a1, 39
;> 	srli a0, a0, 44
;> 	ret
;> magnitude_of_byte:
;> 	lb a0, 0(a0)
;> 	subw a1, zero, a0
;> 	max a0, a0, a1
;> 	ret
;> scaled_low_half:
;> 	slli a0, a0, 48
;> 	srli a0, a0, 28
;> 	ret
