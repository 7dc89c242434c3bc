; A thread-local variable's offset, and the thread pointer, become parts of an access's address.
; lathe: -O2
; drop: ^\s*\.

@counter = internal thread_local(localexec) global i32 0
@table = internal thread_local(localexec) global [8 x i32] zeroinitializer
@shared = external thread_local(initialexec) global i64

define void @count() nounwind {
  %old = load i32, ptr @counter
  %new = add i32 %old, 1
  store i32 %new, ptr @counter
  ret void
}

define i32 @element(i64 %index) nounwind {
  %address = getelementptr [8 x i32], ptr @table, i64 0, i64 %index
  %next = getelementptr i8, ptr %address, i64 4
  %value = load i32, ptr %next
  ret i32 %value
}

define i64 @from_library() nounwind {
  %value = load i64, ptr @shared
  ret i64 %value
}

; The address itself has no segment.
define ptr @address() nounwind {
  ret ptr getelementptr (i8, ptr @table, i64 8)
}

; ==== lathe -O2
;> counter:
;> table:
;> count:
;> 	incl	%fs:counter@TPOFF
;> 	retq
;> element:
;> 	movl	%fs:table@TPOFF+4(,%rdi,4), %eax
;> 	retq
;> from_library:
;> 	movq	shared@GOTTPOFF(%rip), %rax
;> 	movq	%fs:(%rax), %rax
;> 	retq
;> address:
;> 	movq	%fs:0, %rax
;> 	leaq	table@TPOFF(%rax), %rax
;> 	addq	$8, %rax
;> 	retq
