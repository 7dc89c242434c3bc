; A convention that the target lacks is refused.
; lathe: -O2

declare win64cc void @windows(i32)

define void @caller() {
  call win64cc void @windows(i32 1)
  ret void
}

; ==== lathe -O2
;> unknown_convention.ll:7:3: error: the calling convention win64cc is not supported on this target
;>   call win64cc void @windows(i32 1)
;>   ^
;> exit status 1
