; Type-based alias information must not part a field from its own type, from a structure around it, or from bytes.

define i32 @overwrite(ptr %outer, ptr %inner, ptr %int, ptr %byte) noinline {
  %field = getelementptr i8, ptr %outer, i64 8
  %second = getelementptr i8, ptr %inner, i64 4
  store i32 0, ptr %field, !tbaa !5
  store i32 1, ptr %second, !tbaa !6
  %a = load i32, ptr %field, !tbaa !5
  store i32 20, ptr %int, !tbaa !7
  %b = load i32, ptr %field, !tbaa !5
  store i8 100, ptr %byte, !tbaa !8
  %c = load i32, ptr %field, !tbaa !5
  %ab = add i32 %a, %b
  %sum = add i32 %ab, %c
  ret i32 %sum
}

; Nodes that are written alike are one type.
define i32 @repeated(ptr %first, ptr %second) noinline {
  store i32 1, ptr %first, !tbaa !6
  store i32 2, ptr %second, !tbaa !11
  %value = load i32, ptr %first, !tbaa !6
  ret i32 %value
}

define i32 @main() {
  %outer = alloca { i32, { i32, i32 } }
  %inner = getelementptr i8, ptr %outer, i64 4
  %field = getelementptr i8, ptr %outer, i64 8
  %c1 = call i32 @overwrite(ptr %outer, ptr %inner, ptr %field, ptr %field)
  %c1.ok = icmp eq i32 %c1, 121
  call void @check(i1 %c1.ok)
  %c2 = call i32 @repeated(ptr %field, ptr %field)
  %c2.ok = icmp eq i32 %c2, 2
  call void @check(i1 %c2.ok)
  ret i32 0
}

!0 = !{!"root"}
!1 = !{!"byte", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"inner", !2, i64 0, !2, i64 4}
!4 = !{!"outer", !2, i64 0, !3, i64 4}
!5 = !{!4, !2, i64 8}
!6 = !{!3, !2, i64 4}
!7 = !{!2, !2, i64 0}
!8 = !{!1, !1, i64 0}
!9 = !{!"int", !1, i64 0}
!10 = !{!"inner", !9, i64 0, !9, i64 4}
!11 = !{!10, !9, i64 4}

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
