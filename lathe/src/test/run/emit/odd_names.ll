; Names and strings of any bytes stay data, in an object and in assembly.

@"quote\22 and \5C backslash" = global i32 1
@"line\0A\09.byte 1 # ;" = internal global i32 2
@"$dollar" = global i32 3, section "odd section,#"
@"1st \C3\A9\FF" = private global i32 4
@B2_0 = private global i32 5
@text = global [9 x i8] c"\22\0A\5C\001\FF;#\00"

define i32 @"a b,(c)"(ptr %address) noinline {
  %value = load volatile i32, ptr %address
  ret i32 %value
}

define i32 @main() {
  %a = call i32 @"a b,(c)"(ptr @"quote\22 and \5C backslash")
  %b = call i32 @"a b,(c)"(ptr @"line\0A\09.byte 1 # ;")
  %c = load volatile i32, ptr @"$dollar"
  %d = load volatile i32, ptr @"1st \C3\A9\FF"
  %e = load volatile i32, ptr @B2_0
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %abcd = add i32 %ab, %cd
  %sum = add i32 %abcd, %e
  %wrongSum = icmp ne i32 %sum, 15
  %bytes = load volatile i64, ptr @text, align 1
  %wrongText = icmp ne i64 %bytes, u0x233BFF31005C0A22
  %wrong = or i1 %wrongSum, %wrongText
  %status = zext i1 %wrong to i32
  ret i32 %status
}
