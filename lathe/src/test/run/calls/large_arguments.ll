; A callee's changes to a byval or a wide argument stay its own, also through musttail calls that exchange two of them.

%triple = type [3 x i64]

define i64 @exchanging(ptr byval(%triple) align 8 %a, ptr byval(%triple) align 8 %b, i256 %wide, i32 %left) noinline {
  %last = getelementptr i64, ptr %a, i32 2
  %value = load i64, ptr %last
  %done = icmp eq i32 %left, 0
  br i1 %done, label %end, label %again
again:
  %more = add i64 %value, 1
  store i64 %more, ptr %last
  %twice = shl i256 %wide, 1
  %fewer = sub i32 %left, 1
  %result = musttail call i64 @exchanging(ptr byval(%triple) align 8 %b, ptr byval(%triple) align 8 %a, i256 %twice, i32 %fewer)
  ret i64 %result
end:
  %top = lshr i256 %wide, 192
  %high = trunc i256 %top to i64
  %sum = add i64 %value, %high
  ret i64 %sum
}

@first = global %triple [i64 0, i64 0, i64 1000]
@second = global %triple [i64 0, i64 0, i64 2000]

define i32 @main() {
  %wide = shl i256 1, 191
  %got = call i64 @exchanging(ptr byval(%triple) align 8 @first, ptr byval(%triple) align 8 @second, i256 %wide, i32 5)
  %kept = load volatile i64, ptr getelementptr (i64, ptr @first, i32 2)
  %total = add i64 %got, %kept
  %wrong = icmp ne i64 %total, 3018
  %status = zext i1 %wrong to i32
  ret i32 %status
}
