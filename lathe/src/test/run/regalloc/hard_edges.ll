; Values cross the edges that cannot simply be split, and go round in cycles with no register to spare.

@program = internal constant [7 x ptr] [
  ptr blockaddress(@threaded, %add), ptr blockaddress(@threaded, %swap), ptr blockaddress(@threaded, %call),
  ptr blockaddress(@threaded, %add), ptr blockaddress(@threaded, %add), ptr blockaddress(@threaded, %swap),
  ptr blockaddress(@threaded, %stop)]

define i64 @twice(i64 %x) noinline {
  %r = shl i64 %x, 1
  ret i64 %r
}

; Every handler jumps to every other, and each brings other values.
define i64 @threaded(i64 %a, i64 %b) noinline {
entry:
  %first = load volatile ptr, ptr @program
  indirectbr ptr %first, [label %add, label %swap, label %call, label %stop]
add:
  %pc1 = phi ptr [ @program, %entry ], [ %next1, %add ], [ %next2, %swap ], [ %next3, %call ]
  %x1 = phi i64 [ %a, %entry ], [ %sum, %add ], [ %y2, %swap ], [ %doubled, %call ]
  %y1 = phi i64 [ %b, %entry ], [ %y1, %add ], [ %x2, %swap ], [ %y3, %call ]
  %sum = add i64 %x1, %y1
  %next1 = getelementptr ptr, ptr %pc1, i64 1
  %to1 = load volatile ptr, ptr %next1
  indirectbr ptr %to1, [label %add, label %swap, label %call, label %stop]
swap:
  %pc2 = phi ptr [ @program, %entry ], [ %next1, %add ], [ %next2, %swap ], [ %next3, %call ]
  %x2 = phi i64 [ %a, %entry ], [ %sum, %add ], [ %y2, %swap ], [ %doubled, %call ]
  %y2 = phi i64 [ %b, %entry ], [ %y1, %add ], [ %x2, %swap ], [ %y3, %call ]
  %next2 = getelementptr ptr, ptr %pc2, i64 1
  %to2 = load volatile ptr, ptr %next2
  indirectbr ptr %to2, [label %add, label %swap, label %call, label %stop]
call:
  %pc3 = phi ptr [ @program, %entry ], [ %next1, %add ], [ %next2, %swap ], [ %next3, %call ]
  %x3 = phi i64 [ %a, %entry ], [ %sum, %add ], [ %y2, %swap ], [ %doubled, %call ]
  %y3 = phi i64 [ %b, %entry ], [ %y1, %add ], [ %x2, %swap ], [ %y3, %call ]
  %doubled = call i64 @twice(i64 %x3)
  %next3 = getelementptr ptr, ptr %pc3, i64 1
  %to3 = load volatile ptr, ptr %next3
  indirectbr ptr %to3, [label %add, label %swap, label %call, label %stop]
stop:
  %x = phi i64 [ %a, %entry ], [ %sum, %add ], [ %y2, %swap ], [ %doubled, %call ]
  %y = phi i64 [ %b, %entry ], [ %y1, %add ], [ %x2, %swap ], [ %y3, %call ]
  %high = mul i64 %x, 1000
  %both = add i64 %high, %y
  %r = sub i64 %both, %a
  ret i64 %r
}

define i64 @rotate(i64 %turns) noinline {
entry:
  br label %loop
loop:
  %left = phi i64 [ %turns, %entry ], [ %fewer, %loop ]
  %v0 = phi i64 [ 0, %entry ], [ %v1, %loop ]
  %v1 = phi i64 [ 1, %entry ], [ %v2, %loop ]
  %v2 = phi i64 [ 2, %entry ], [ %v3, %loop ]
  %v3 = phi i64 [ 3, %entry ], [ %v4, %loop ]
  %v4 = phi i64 [ 4, %entry ], [ %v5, %loop ]
  %v5 = phi i64 [ 5, %entry ], [ %v6, %loop ]
  %v6 = phi i64 [ 6, %entry ], [ %v7, %loop ]
  %v7 = phi i64 [ 7, %entry ], [ %v8, %loop ]
  %v8 = phi i64 [ 8, %entry ], [ %v9, %loop ]
  %v9 = phi i64 [ 9, %entry ], [ %v10, %loop ]
  %v10 = phi i64 [ 10, %entry ], [ %v11, %loop ]
  %v11 = phi i64 [ 11, %entry ], [ %v12, %loop ]
  %v12 = phi i64 [ 12, %entry ], [ %v13, %loop ]
  %v13 = phi i64 [ 13, %entry ], [ %v14, %loop ]
  %v14 = phi i64 [ 14, %entry ], [ %v15, %loop ]
  %v15 = phi i64 [ 15, %entry ], [ %v16, %loop ]
  %v16 = phi i64 [ 16, %entry ], [ %v17, %loop ]
  %v17 = phi i64 [ 17, %entry ], [ %v18, %loop ]
  %v18 = phi i64 [ 18, %entry ], [ %v19, %loop ]
  %v19 = phi i64 [ 19, %entry ], [ %v0, %loop ]
  %fewer = add i64 %left, -1
  %done = icmp eq i64 %left, 0
  br i1 %done, label %exit, label %loop
exit:
  %high = mul i64 %v0, 100
  %r = add i64 %high, %v19
  ret i64 %r
}

define i32 @main() {
  ; (3, 4) becomes (7, 4), (4, 7), (8, 7), (15, 7), (22, 7) and (7, 22).
  %threaded = call i64 @threaded(i64 3, i64 4)
  %wrong1 = icmp ne i64 %threaded, 7019
  %rotated = call i64 @rotate(i64 47)
  %wrong2 = icmp ne i64 %rotated, 706
  %second = select i1 %wrong2, i32 2, i32 0
  %status = select i1 %wrong1, i32 1, i32 %second
  ret i32 %status
}
