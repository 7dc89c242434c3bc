; An empty aggregate has no fields, wherever it stands.

%gaps = type { {}, i32, [0 x i64], [2 x {}], i8 }

define %gaps @make({} %nothing, i32 %first, [0 x i8] %less, i8 %second) noinline {
  %a = insertvalue %gaps poison, i8 %second, 4
  %b = insertvalue %gaps %a, {} %nothing, 3, 1
  %c = insertvalue %gaps %b, i32 %first, 1
  ret %gaps %c
}

define i32 @main() {
  %made = call %gaps @make({} zeroinitializer, i32 5, [0 x i8] poison, i8 6)
  %c1 = extractvalue %gaps %made, 1
  %c1.ok = icmp eq i32 %c1, 5
  call void @check(i1 %c1.ok)
  %c2 = extractvalue %gaps %made, 4
  %c2.ok = icmp eq i8 %c2, 6
  call void @check(i1 %c2.ok)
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
