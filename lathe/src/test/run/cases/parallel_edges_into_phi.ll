; Once the empty blocks are bypassed, both edges of a branch lead to one block, whose phi takes another value from each.
define i32 @choose(i1 %which, i32 %x, i32 %y) noinline {
entry:
  %slot = alloca i32
  br i1 %which, label %left, label %right, !prof !{!"branch_weights", i32 1, i32 1000}
left:
  store i32 %x, ptr %slot
  br label %join
right:
  store i32 %y, ptr %slot
  br label %join
join:
  %r = load i32, ptr %slot
  ret i32 %r
}

define i32 @main() {
  %x = call i32 @choose(i1 true, i32 0, i32 1)
  %y = call i32 @choose(i1 false, i32 2, i32 0)
  %status = or i32 %x, %y
  ret i32 %status
}
