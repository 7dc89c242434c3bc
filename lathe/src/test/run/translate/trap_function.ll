; A trap that names a routine calls it.
; output: trapped

@text = private constant [8 x i8] c"trapped\00"

declare i32 @puts(ptr)
declare void @exit(i32)

define void @handler() {
  call i32 @puts(ptr @text)
  call void @exit(i32 0)
  unreachable
}

define i32 @main() {
  call void @llvm.trap() "trap-func-name"="handler"
  unreachable
}
