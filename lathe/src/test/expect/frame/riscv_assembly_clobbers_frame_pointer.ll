; lathe: -mtriple=riscv64 -frame-pointer=all
define void @f() {
  call void asm sideeffect "", "~{s0}"()
  ret void
}

; ==== lathe -mtriple=riscv64 -frame-pointer=all
;> riscv_assembly_clobbers_frame_pointer.ll:3:3: error: this needs a register that the function's stack frame has taken
;>   call void asm sideeffect "", "~{s0}"()
;>   ^
;> exit status 1
