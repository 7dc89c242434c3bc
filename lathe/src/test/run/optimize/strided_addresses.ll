; Addresses that step by what no machine scales by get counters of their own, and must reach the same elements.

@rows = internal constant [4 x [3 x i32]] [
  [3 x i32] [i32 1, i32 2, i32 3], [3 x i32] [i32 10, i32 20, i32 30],
  [3 x i32] [i32 100, i32 200, i32 300], [3 x i32] [i32 1000, i32 2000, i32 3000]]
@weights = internal constant [4 x [3 x i32]] [
  [3 x i32] [i32 0, i32 0, i32 5], [3 x i32] [i32 0, i32 0, i32 6],
  [3 x i32] [i32 0, i32 0, i32 7], [3 x i32] [i32 0, i32 0, i32 8]]

; One array: the counter is the address.
define i32 @middles(ptr %rows, i64 %first, i64 %end) noinline {
entry:
  br label %loop
loop:
  %row = phi i64 [ %first, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %address = getelementptr inbounds [3 x i32], ptr %rows, i64 %row, i64 1
  %middle = load i32, ptr %address
  %sum = add i32 %total, %middle
  %next = add nsw i64 %row, 1
  %more = icmp slt i64 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum
}

; Two arrays share one counter, which here runs backward.
define i32 @weighted(ptr %rows, ptr %weights, i64 %last) noinline {
entry:
  br label %loop
loop:
  %row = phi i64 [ %last, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %value.address = getelementptr inbounds [3 x i32], ptr %rows, i64 %row
  %weight.address = getelementptr inbounds [3 x i32], ptr %weights, i64 %row, i64 2
  %value = load i32, ptr %value.address
  %weight = load i32, ptr %weight.address
  %product = mul i32 %value, %weight
  %sum = add i32 %total, %product
  %next = add nsw i64 %row, -1
  %more = icmp sgt i64 %row, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum
}

define i32 @main() {
  %middles = call i32 @middles(ptr @rows, i64 1, i64 4)
  %weighted = call i32 @weighted(ptr @rows, ptr @weights, i64 3)
  %first.holds = icmp eq i32 %middles, 2220
  %second.holds = icmp eq i32 %weighted, 8765
  %later = select i1 %second.holds, i32 0, i32 2
  %result = select i1 %first.holds, i32 %later, i32 1
  ret i32 %result
}
