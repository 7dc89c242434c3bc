; Weak, common and hidden symbols, aliases, an ifunc, a section read as an array, and constructors in order.
; with: inputs/linkage.c
; flags:
; flags: -function-sections -data-sections
; flags: -relocation-model=static
; link: -no-pie -Wl,--gc-sections
; output: order 123, weak 2 0, common 5 0, alias 30 7, ifunc 7, section 2
; output: last

@order = internal global i32 0
@shared_common = common global i32 0, align 4
@own_common = common hidden global [100 x i32] zeroinitializer, align 32
@table = internal global [3 x i32] [i32 10, i32 20, i32 30]
@third = alias i32, getelementptr (i32, ptr @table, i64 2)
@other_name = weak alias i32 (), ptr @seven
@chosen = ifunc i32 (), ptr @resolver
@first_entry = internal constant i32 1, section "entries", align 4
@second_entry = internal global i32 2, section "entries", align 4
@__start_entries = external hidden global i32
@__stop_entries = external hidden global i32
@llvm.used = appending global [2 x ptr] [ptr @first_entry, ptr @second_entry], section "llvm.metadata"
@llvm.global_ctors = appending global [3 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @three, ptr null },
  { i32, ptr, ptr } { i32 1000, ptr @two, ptr null },
  { i32, ptr, ptr } { i32 200, ptr @one, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @last, ptr null }]
@format = private constant [71 x i8] c"order %d, weak %d %d, common %d %d, alias %d %d, ifunc %d, section %d\0A\00"
@farewell = private unnamed_addr constant [5 x i8] c"last\00"

declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare extern_weak void @absent()

define weak i32 @overridden() {
  ret i32 1
}

define internal i32 @seven() {
  ret i32 7
}

define internal ptr @resolver() {
  ret ptr @seven
}

define internal void @append(i32 %digit) {
  %before = load i32, ptr @order
  %shifted = mul i32 %before, 10
  %after = add i32 %shifted, %digit
  store i32 %after, ptr @order
  ret void
}

define internal void @one() {
  call void @append(i32 1)
  ret void
}

define internal void @two() section ".text.startup" {
  call void @append(i32 2)
  ret void
}

define internal void @three() cold {
  call void @append(i32 3)
  ret void
}

define internal void @last() {
  call i32 @puts(ptr @farewell)
  ret void
}

define i32 @main() {
  %order = load i32, ptr @order
  %strong = call i32 @overridden()
  %present = icmp ne ptr @absent, null
  %weak = zext i1 %present to i32
  %shared = load i32, ptr @shared_common
  %own = load i32, ptr getelementptr (i32, ptr @own_common, i64 99)
  %third = load i32, ptr @third
  %aliased = call i32 @other_name()
  %chosen = call i32 @chosen()
  %start = ptrtoint ptr @__start_entries to i32
  %stop = ptrtoint ptr @__stop_entries to i32
  %bytes = sub i32 %stop, %start
  %entries = lshr i32 %bytes, 2
  call i32 (ptr, ...) @printf(ptr @format, i32 %order, i32 %strong, i32 %weak, i32 %shared, i32 %own, i32 %third,
                              i32 %aliased, i32 %chosen, i32 %entries)
  ret i32 0
}
