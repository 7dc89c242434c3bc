; The stack is not executable, and the protections are declared.
; lathe: -filetype=obj
; through: llvm-readelf-22 --notes --section-details
; keep: GNU-stack|x86 feature
!llvm.module.flags = !{!0, !1}
!0 = !{i32 8, !"cf-protection-return", i32 1}
!1 = !{i32 8, !"cf-protection-branch", i32 1}

; ==== lathe -filetype=obj
;>   [ 4] .note.GNU-stack
;>     Properties:    x86 feature: IBT, SHSTK
