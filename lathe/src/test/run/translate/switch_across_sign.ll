; The cases of a byte lie on both sides of the sign's border. Each function gives a case's unsigned value, or else 0.

define i32 @dense(i8 %x) noinline {
  switch i8 %x, label %other [
    i8 126, label %is126
    i8 127, label %is127
    i8 -128, label %is128
    i8 -127, label %is129
    i8 -126, label %is130
  ]
is126:
  ret i32 126
is127:
  ret i32 127
is128:
  ret i32 128
is129:
  ret i32 129
is130:
  ret i32 130
other:
  ret i32 0
}

define i32 @sparse(i8 %x) noinline {
  switch i8 %x, label %other [
    i8 3, label %is3
    i8 70, label %is70
    i8 127, label %is127
    i8 -66, label %is190
    i8 -6, label %is250
  ]
is3:
  ret i32 3
is70:
  ret i32 70
is127:
  ret i32 127
is190:
  ret i32 190
is250:
  ret i32 250
other:
  ret i32 0
}

; Weighting each result by its argument tells the cases apart.
define i32 @main() {
entry:
  br label %loop
loop:
  %value = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %added, %loop ]
  %byte = trunc i32 %value to i8
  %dense = call i32 @dense(i8 %byte)
  %sparse = call i32 @sparse(i8 %byte)
  %both = add i32 %dense, %sparse
  %weighted = mul i32 %both, %value
  %added = add i32 %total, %weighted
  %next = add i32 %value, 1
  %more = icmp ult i32 %next, 256
  br i1 %more, label %loop, label %done
done:
  %wrong = icmp ne i32 %added, 201568
  %status = zext i1 %wrong to i32
  ret i32 %status
}
