; A comparison that holds for every value holds for an address too, though the optimizer does not know its bits.
@variable = global i32 0

define i32 @at_least_null() noinline {
  %holds = icmp uge ptr @variable, null
  %result = zext i1 %holds to i32
  ret i32 %result
}

define i32 @at_most_all_ones() noinline {
  %holds = icmp ule ptr @variable, inttoptr (i64 -1 to ptr)
  %result = zext i1 %holds to i32
  ret i32 %result
}

define i32 @main() {
  %first = call i32 @at_least_null()
  %second = call i32 @at_most_all_ones()
  %both = add i32 %first, %second
  %status = sub i32 2, %both
  ret i32 %status
}
