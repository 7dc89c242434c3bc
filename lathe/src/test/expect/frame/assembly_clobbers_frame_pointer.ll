; Inline assembly cannot have rbp where the frame needs it.
; lathe: -O2

define void @dynamic(i64 %size) {
  %object = alloca i8, i64 %size
  call void asm sideeffect "", "r,~{rbp}"(ptr %object)
  ret void
}

; ==== lathe -O2
;> assembly_clobbers_frame_pointer.ll:6:3: error: this needs a register that the function's stack frame has taken
;>   call void asm sideeffect "", "r,~{rbp}"(ptr %object)
;>   ^
;> exit status 1
