; A large aggregate stays in memory, but is still a value: a later store to where it came from does not change it.

%big = type { i8, [40 x i16], { i32, i64 } }

@first = global %big { i8 1, [40 x i16] zeroinitializer, { i32, i64 } { i32 2, i64 3 } }
@second = global %big { i8 4, [40 x i16] zeroinitializer, { i32, i64 } { i32 5, i64 6 } }

define void @swap(ptr %p, ptr %q) noinline {
  %a = load %big, ptr %p
  %b = load %big, ptr %q
  store %big %b, ptr %p
  store %big %a, ptr %q
  ret void
}

; Gives the last field as it was one round before the end.
define i64 @lag(ptr %p, i64 %rounds) noinline {
entry:
  br label %loop
loop:
  %round = phi i64 [ 1, %entry ], [ %next, %loop ]
  %old = phi %big [ zeroinitializer, %entry ], [ %loaded, %loop ]
  %loaded = load %big, ptr %p
  %changed = insertvalue %big %loaded, i64 %round, 2, 1
  store %big %changed, ptr %p
  %next = add i64 %round, 1
  %more = icmp ule i64 %next, %rounds
  br i1 %more, label %loop, label %end
end:
  %last = extractvalue %big %old, 2, 1
  ret i64 %last
}

define i32 @main() {
  call void @swap(ptr @first, ptr @second)
  %first = load %big, ptr @first
  store %big zeroinitializer, ptr @first
  %tail = extractvalue %big %first, 2
  %c1 = extractvalue { i32, i64 } %tail, 1
  %c1.ok = icmp eq i64 %c1, 6
  call void @check(i1 %c1.ok)
  %c2 = load i8, ptr @first
  %c2.ok = icmp eq i8 %c2, 0
  call void @check(i1 %c2.ok)
  %c3 = load i8, ptr @second
  %c3.ok = icmp eq i8 %c3, 1
  call void @check(i1 %c3.ok)
  %c4 = call i64 @lag(ptr @second, i64 5)
  %c4.ok = icmp eq i64 %c4, 3
  call void @check(i1 %c4.ok)
  ret i32 0
}

@checks = internal global i32 0

declare void @exit(i32)

define internal void @check(i1 %holds) noinline {
  %before = load i32, ptr @checks
  %number = add i32 %before, 1
  store i32 %number, ptr @checks
  br i1 %holds, label %pass, label %fail
pass:
  ret void
fail:
  call void @exit(i32 %number)
  unreachable
}
