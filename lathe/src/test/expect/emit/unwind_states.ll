; The block after a return is described by its own frame, not by the epilogue that lies before it.
; lathe: -O2
; keep: \.cfi|push|pop|call|ret
declare i32 @work(i32)
declare void @fail() noreturn cold

define i32 @checked(i32 %x) {
  %y = call i32 @work(i32 %x)
  %bad = icmp slt i32 %y, %x
  br i1 %bad, label %failure, label %done
failure:
  call void @fail()
  unreachable
done:
  ret i32 %y
}

; ==== lathe -O2
;> 	.cfi_startproc
;> 	pushq	%rbx
;> 	.cfi_def_cfa_offset 16
;> 	.cfi_offset 3, -16
;> 	callq	work@PLT
;> 	popq	%rbx
;> 	.cfi_def_cfa_offset 8
;> 	retq
;> 	.cfi_def_cfa_offset 16
;> 	callq	fail@PLT
;> 	.cfi_endproc
