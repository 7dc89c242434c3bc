; Only a function that a pointer may lead to starts with endbr64.
; lathe: -O2
; lathe: -O0
; keep: ^[a-z_]+:
; keep: endbr64

@table = global ptr @in_data

declare void @take(ptr)

define internal void @in_data() {
  ret void
}

define internal void @passed_on() {
  ret void
}

define internal void @only_called() noinline {
  call void @take(ptr @passed_on)
  ret void
}

define void @exported() {
  call void @only_called()
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"cf-protection-branch", i32 1}

; ==== lathe -O2
;> table:
;> in_data:
;> 	endbr64
;> passed_on:
;> 	endbr64
;> only_called:
;> exported:
;> 	endbr64

; ==== lathe -O0
;> table:
;> in_data:
;> 	endbr64
;> passed_on:
;> 	endbr64
;> only_called:
;> exported:
;> 	endbr64
