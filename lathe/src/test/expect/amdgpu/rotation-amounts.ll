; A constant amount is reduced to five bits. Turning left by 27 is turning right by 5.
; lathe: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100
; keep: v_alignbit

define i32 @left(i32 %x) {
  %turned = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 27)
  ret i32 %turned
}

define i32 @funnel(i32 %x, i32 %y) {
  %shifted = call i32 @llvm.fshr.i32(i32 %x, i32 %y, i32 -25)
  ret i32 %shifted
}

; ==== lathe -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100
;> 	v_alignbit_b32 v0, v0, v0, 5
;> 	v_alignbit_b32 v0, v0, v1, 7
