; A switch's jump table, a relative table of strings, and an interpreter that jumps by block addresses and by distances.
; flags:
; flags: -relocation-model=static
; link: -no-pie
; output: beta 61 22

@alpha = private unnamed_addr constant [6 x i8] c"alpha\00"
@beta = private unnamed_addr constant [5 x i8] c"beta\00"
@names = private unnamed_addr constant [2 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr @alpha to i64), i64 ptrtoint (ptr @names to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr @beta to i64), i64 ptrtoint (ptr @names to i64)) to i32)]
@handlers = internal constant [3 x ptr]
  [ptr blockaddress(@interpret, %add), ptr blockaddress(@interpret, %double), ptr blockaddress(@interpret, %stop)]
@distance = internal global i32 trunc (i64 sub (i64 ptrtoint (ptr blockaddress(@interpret, %stop) to i64),
                                                i64 ptrtoint (ptr blockaddress(@interpret, %add) to i64)) to i32)
@program = internal global [6 x i8] c"\00\01\00\01\01\02"
@format = private constant [10 x i8] c"%s %d %d\0A\00"
@sink = global i32 0

declare i32 @printf(ptr, ...)
declare ptr @llvm.load.relative.i32(ptr, i32)

define i32 @interpret() noinline {
entry:
  br label %dispatch
dispatch:
  %at = phi ptr [ @program, %entry ], [ %following, %add ], [ %following, %double ]
  %value = phi i32 [ 0, %entry ], [ %sum, %add ], [ %twice, %double ]
  %opcode = load i8, ptr %at
  %following = getelementptr i8, ptr %at, i64 1
  %slot = getelementptr ptr, ptr @handlers, i8 %opcode
  %handler = load ptr, ptr %slot
  indirectbr ptr %handler, [label %add, label %double, label %stop]
add:
  %sum = add i32 %value, 5
  br label %dispatch
double:
  %twice = shl i32 %value, 1
  br label %dispatch
stop:
  %offset = load volatile i32, ptr @distance
  %reached = getelementptr i8, ptr blockaddress(@interpret, %add), i32 %offset
  %agrees = icmp eq ptr %reached, %handler
  %bonus = zext i1 %agrees to i32
  %result = add i32 %value, %bonus
  ret i32 %result
}

define void @choose(i32 %case) noinline {
  switch i32 %case, label %end [i32 0, label %a i32 1, label %b i32 2, label %c i32 3, label %d i32 5, label %e]
a:
  store volatile i32 20, ptr @sink
  br label %end
b:
  store volatile i32 21, ptr @sink
  br label %end
c:
  store volatile i32 22, ptr @sink
  br label %end
d:
  store volatile i32 23, ptr @sink
  br label %end
e:
  store volatile i32 25, ptr @sink
  br label %end
end:
  ret void
}

define i32 @main() {
  %name = call ptr @llvm.load.relative.i32(ptr @names, i32 4)
  %value = call i32 @interpret()
  call void @choose(i32 2)
  call void @choose(i32 4)
  %chosen = load volatile i32, ptr @sink
  call i32 (ptr, ...) @printf(ptr @format, ptr %name, i32 %value, i32 %chosen)
  ret i32 0
}
