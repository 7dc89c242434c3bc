; Values of illegal types go round loops, come out of invokes, and stand in code that nothing reaches.
; link: -lstdc++
declare i32 @__gxx_personality_v0(...)

; Exchanges two wide values and two masks in each round.
define i192 @fibonacci(i32 %rounds, <3 x i16> %lanes) noinline {
entry:
  %negative = icmp slt <3 x i16> %lanes, zeroinitializer
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = phi i190 [ 0, %entry ], [ %b, %loop ]
  %b = phi i190 [ 1, %entry ], [ %sum, %loop ]
  %p = phi <3 x i1> [ %negative, %entry ], [ %q, %loop ]
  %q = phi <3 x i1> [ <i1 true, i1 true, i1 false>, %entry ], [ %large, %loop ]
  %sum = add i190 %a, %b
  %wide = zext <3 x i1> %p to <3 x i64>
  %large = icmp ugt <3 x i64> %wide, zeroinitializer
  %next = add i32 %round, 1
  %more = icmp ult i32 %round, %rounds
  br i1 %more, label %loop, label %done
done:
  %bits = bitcast <3 x i1> %p to i3
  %low = zext i3 %bits to i192
  %high = zext i190 %a to i192
  %moved = shl i192 %high, 3
  %result = or i192 %moved, %low
  ret i192 %result
}

define i1 @is_odd(i32 %x) noinline {
  %bit = trunc i32 %x to i1
  ret i1 %bit
}

define i32 @after_invoke(i32 %x) noinline personality ptr @__gxx_personality_v0 {
entry:
  %skip = icmp eq i32 %x, 0
  br i1 %skip, label %join, label %call
call:
  %odd = invoke i1 @is_odd(i32 %x) to label %join unwind label %pad
join:
  %answer = phi i1 [ true, %entry ], [ %odd, %call ]
  %result = zext i1 %answer to i32
  ret i32 %result
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

@label = global ptr blockaddress(@with_unreachable, %orphan)

define i128 @with_unreachable(i128 %x) noinline {
entry:
  br label %join
orphan:
  %square = mul i128 %x, %x
  br label %join
join:
  %result = phi i128 [ %x, %entry ], [ %square, %orphan ]
  ret i128 %result
}

define i32 @main() {
  %f = call i192 @fibonacci(i32 200, <3 x i16> <i16 -1, i16 1, i16 -1>)
  %first = icmp ne i192 %f, 2244569383940081120300895459304309417516205
  %even = call i32 @after_invoke(i32 254)
  %second = icmp ne i32 %even, 0
  %same = call i128 @with_unreachable(i128 -3)
  %third = icmp ne i128 %same, -3
  %late = select i1 %third, i32 3, i32 0
  %middle = select i1 %second, i32 2, i32 %late
  %status = select i1 %first, i32 1, i32 %middle
  ret i32 %status
}
