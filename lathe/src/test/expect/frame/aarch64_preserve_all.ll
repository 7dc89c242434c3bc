; An ordinary callee may destroy the upper halves of v8 to v15, which this convention keeps.
; lathe: -mtriple=aarch64-linux-gnu
; keep: \bq(8|15|31)\b
declare void @ordinary()

define preserve_allcc void @keeps_all() nounwind {
  call void @ordinary()
  ret void
}

; ==== lathe -mtriple=aarch64-linux-gnu
;> 	stp q8, q9, [sp, #64]
;> 	stp q14, q15, [sp, #160]
;> 	stp q30, q31, [sp, #416]
;> 	ldp q30, q31, [sp, #416]
;> 	ldp q14, q15, [sp, #160]
;> 	ldp q8, q9, [sp, #64]
