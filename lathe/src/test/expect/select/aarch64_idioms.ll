; lathe: -mtriple=aarch64-linux-gnu -O2
; drop: ^\s*\.
define i64 @extended_operand(i64 %base, i32 %index, i64 %x) {
  %wide = sext i32 %index to i64
  %scaled = shl i64 %wide, 2
  %sum = add i64 %base, %scaled
  %high = lshr i64 %x, 33
  %mixed = xor i64 %high, %sum
  ret i64 %mixed
}

; The shifts that extend the sign must not count as a shift of the operand.
define i32 @extended_byte(i32 %x, i8 %byte) {
  %wide = sext i8 %byte to i32
  %sum = add i32 %x, %wide
  ret i32 %sum
}

define i32 @bit_fields(i32 %into, i32 %from) {
  %lowered = lshr i32 %from, 5
  %field = and i32 %lowered, 127
  %kept = and i32 %into, -128
  %merged = or i32 %kept, %field
  ret i32 %merged
}

define i32 @conditional_compare(i32 %a, i32 %b, i32 %x) {
  %small = icmp slt i32 %a, 3
  %same = icmp eq i32 %b, %x
  %both = and i1 %small, %same
  %next = add i32 %x, 1
  %chosen = select i1 %both, i32 %a, i32 %next
  ret i32 %chosen
}

; Both halves are chosen by the flags of one comparison.
define i128 @wide_maximum(i128 %a, i128 %b) {
  %larger = call i128 @llvm.umax.i128(i128 %a, i128 %b)
  ret i128 %larger
}

define ptr @pairs(ptr %from, ptr %to) {
  %second = getelementptr i64, ptr %from, i64 1
  %a = load i64, ptr %from
  %b = load i64, ptr %second
  %upper = getelementptr i64, ptr %to, i64 1
  store i64 %b, ptr %to
  store i64 %a, ptr %upper
  %next = getelementptr i64, ptr %from, i64 2
  ret ptr %next
}

; The store may change what the second load reads.
define i64 @no_pair(ptr %from, ptr %other) {
  %a = load i64, ptr %from
  store i64 %a, ptr %other
  %second = getelementptr i64, ptr %from, i64 1
  %b = load i64, ptr %second
  ret i64 %b
}

define ptr @pre_indexed(ptr %top, i32 %value) {
  %lower = getelementptr i32, ptr %top, i64 -1
  store i32 %value, ptr %lower
  ret ptr %lower
}

define double @stays_in_simd(<2 x i64> %lanes, ptr %addend) {
  %lane = extractelement <2 x i64> %lanes, i32 0
  %loaded = load i64, ptr %addend
  %sum = add i64 %lane, %loaded
  %halved = ashr i64 %sum, 1
  %real = sitofp i64 %halved to double
  ret double %real
}

define i64 @stays_general(double %real, i64 %a, i64 %b) {
  %bits = bitcast double %real to i64
  %sum = add i64 %bits, %a
  %mixed = xor i64 %sum, %b
  ret i64 %mixed
}

define <8 x i16> @widening(<8 x i16> %sum, <8 x i8> %a, <8 x i8> %b) {
  %x = zext <8 x i8> %a to <8 x i16>
  %y = zext <8 x i8> %b to <8 x i16>
  %product = mul <8 x i16> %x, %y
  %total = add <8 x i16> %sum, %product
  ret <8 x i16> %total
}

define i32 @with_lse(ptr %counter) "target-features"="+lse" {
  %old = atomicrmw add ptr %counter, i32 1 acquire
  ret i32 %old
}

define i32 @outlined(ptr %counter) "target-features"="+outline-atomics" nounwind {
  %old = atomicrmw add ptr %counter, i32 1 acquire
  ret i32 %old
}

define <4 x float> @factor_from_a_lane(<4 x float> %sum, <4 x float> %x, <4 x float> %y) {
  %third = shufflevector <4 x float> %y, <4 x float> poison, <4 x i32> <i32 2, i32 2, i32 2, i32 2>
  %scaled = fmul <4 x float> %third, %sum
  %r = call <4 x float> @llvm.fma.v4f32(<4 x float> %third, <4 x float> %x, <4 x float> %scaled)
  ret <4 x float> %r
}

define void @prefetch_ahead(ptr %p) {
  %near = getelementptr i8, ptr %p, i64 320
  %odd = getelementptr i8, ptr %p, i64 321
  call void @llvm.prefetch.p0(ptr %near, i32 0, i32 3, i32 1)
  call void @llvm.prefetch.p0(ptr %odd, i32 1, i32 0, i32 1)
  ret void
}

; ==== lathe -mtriple=aarch64-linux-gnu -O2
;> extended_operand:
;> 	add x8, x0, w1, sxtw #2
;> 	eor x0, x8, x2, lsr #33
;> 	ret
;> extended_byte:
;> 	add w0, w0, w1, sxtb
;> 	ret
;> bit_fields:
;> 	bfxil w0, w1, #5, #7
;> 	ret
;> conditional_compare:
;> 	cmp w0, #3
;> 	ccmp w1, w2, #0, lt
;> 	csinc w0, w0, w2, eq
;> 	ret
;> wide_maximum:
;> 	cmp x2, x0
;> 	sbcs x8, x3, x1
;> 	csel x0, x0, x2, lo
;> 	csel x1, x1, x3, lo
;> 	ret
;> pairs:
;> 	ldp x8, x9, [x0], #16
;> 	stp x9, x8, [x1]
;> 	ret
;> no_pair:
;> 	ldr x8, [x0]
;> 	str x8, [x1]
;> 	ldr x0, [x0, #8]
;> 	ret
;> pre_indexed:
;> 	str w1, [x0, #-4]!
;> 	ret
;> stays_in_simd:
;> 	ldr d1, [x0]
;> 	add d0, d0, d1
;> 	sshr d0, d0, #1
;> 	scvtf d0, d0
;> 	ret
;> stays_general:
;> 	fmov x8, d0
;> 	add x8, x8, x0
;> 	eor x0, x8, x1
;> 	ret
;> widening:
;> 	umlal v0.8h, v1.8b, v2.8b
;> 	ret
;> with_lse:
;> 	mov w8, #1
;> 	ldadda w8, w0, [x0]
;> 	ret
;> outlined:
;> 	str x30, [sp, #-16]!
;> 	mov x1, x0
;> 	mov w0, #1
;> 	bl __aarch64_ldadd4_acq
;> 	ldr x30, [sp], #16
;> 	ret
;> factor_from_a_lane:
;> 	fmul v0.4s, v0.4s, v2.s[2]
;> 	fmla v0.4s, v1.4s, v2.s[2]
;> 	ret
;> prefetch_ahead:
;> 	add x8, x0, #321
;> 	prfm pldl1keep, [x0, #320]
;> 	prfm pstl1strm, [x8]
;> 	ret
