; A full product is added to two words, with its carry and its sign, wherever in the sum it stands.

@words = internal global [3 x i64] [i64 1, i64 u0xFFFFFFFF, i64 3]

define i64 @unsigned(i64 %sum, i32 %x, i32 %y) noinline {
  %left = zext i32 %x to i64
  %right = zext i32 %y to i64
  %product = mul i64 %left, %right
  %r = add i64 %sum, %product
  ret i64 %r
}

define i64 @signed(i64 %sum, i32 %x, i32 %y) noinline {
  %left = sext i32 %x to i64
  %right = sext i32 %y to i64
  %product = mul i64 %left, %right
  %r = add i64 %product, %sum
  ret i64 %r
}

; One register is both words of the sum and both factors, and lives on.
define i64 @all_the_same(i32 %x) noinline {
  %wide = zext i32 %x to i64
  %above = shl i64 %wide, 32
  %both = or i64 %above, %wide
  %product = mul i64 %wide, %wide
  %sum = add i64 %both, %product
  %r = xor i64 %sum, %wide
  ret i64 %r
}

; The words of the product are added the other way round.
define i64 @exchanged(i64 %sum, i32 %x, i32 %y) noinline {
  %left = zext i32 %x to i64
  %right = zext i32 %y to i64
  %product = mul i64 %left, %right
  %turned = call i64 @llvm.fshl.i64(i64 %product, i64 %product, i64 32)
  %r = add i64 %sum, %turned
  ret i64 %r
}

define i1 @overflows(i64 %sum, i32 %x, i32 %y, ptr %result) noinline {
  %left = zext i32 %x to i64
  %right = zext i32 %y to i64
  %product = mul i64 %left, %right
  %pair = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %sum, i64 %product)
  %total = extractvalue { i64, i1 } %pair, 0
  store i64 %total, ptr %result
  %r = extractvalue { i64, i1 } %pair, 1
  ret i1 %r
}

define i64 @in_a_field(ptr %words, i32 %x) noinline {
  %field = getelementptr i8, ptr %words, i32 8
  %sum = load i64, ptr %field
  %wide = zext i32 %x to i64
  %product = mul i64 %wide, %wide
  %r = add i64 %sum, %product
  ret i64 %r
}

define i32 @main() {
  %slot = alloca i64
  %v1 = call i64 @unsigned(i64 u0x1FFFFFFFF, i32 -1, i32 -1)
  %v2 = call i64 @signed(i64 5, i32 -2, i32 2147483647)
  %v3 = call i64 @all_the_same(i32 u0x80000001)
  %v4 = call i64 @exchanged(i64 1, i32 65536, i32 196609)
  %v5 = call i1 @overflows(i64 -1, i32 1, i32 2, ptr %slot)
  %v6 = call i64 @in_a_field(ptr @words, i32 3)
  %bad1 = icmp ne i64 %v1, 0
  %bad2 = icmp ne i64 %v2, -4294967289
  %bad3 = icmp ne i64 %v3, u0xC000000200000003
  %bad4 = icmp ne i64 %v4, u0x0001000000000004
  %bad6 = icmp ne i64 %v6, u0x100000008
  %r6 = select i1 %bad6, i32 6, i32 0
  %r5 = select i1 %v5, i32 %r6, i32 5
  %r4 = select i1 %bad4, i32 4, i32 %r5
  %r3 = select i1 %bad3, i32 3, i32 %r4
  %r2 = select i1 %bad2, i32 2, i32 %r3
  %r1 = select i1 %bad1, i32 1, i32 %r2
  ret i32 %r1
}
