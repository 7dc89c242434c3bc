; RISC-V extends a word before comparing it only if nothing has extended it yet.
; lathe: -O2 -mtriple=riscv64-linux-gnu
; drop: ^\s+\.|^$|^\.L

define zeroext i1 @extended(i32 signext %x, ptr %p) {
  %y = load i32, ptr %p
  %less = icmp slt i32 %x, %y
  ret i1 %less
}

define zeroext i1 @truncated(i64 %x) {
  %low = trunc i64 %x to i32
  %less = icmp slt i32 %low, 5
  ret i1 %less
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"Code Model", i32 3}

; ==== lathe -O2 -mtriple=riscv64-linux-gnu
;> extended:
;> 	lw a1, 0(a1)
;> 	slt a0, a0, a1
;> 	ret
;> truncated:
;> 	sext.w a0, a0
;> 	slti a0, a0, 5
;> 	ret
