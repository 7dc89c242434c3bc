; lathe: -O2
; lathe: -O0
define void @f(ptr %p) {
  %a = load volatile i64, ptr %p
  %b = load volatile i64, ptr %p
  %c = load volatile i64, ptr %p
  call void asm sideeffect "", "Q,Q,Q,~{rax},~{rcx}"(i64 %a, i64 %b, i64 %c)
  ret void
}

; ==== lathe -O2
;> too_many_operands.ll:7:3: error: inline assembly needs more registers than there are
;>   call void asm sideeffect "", "Q,Q,Q,~{rax},~{rcx}"(i64 %a, i64 %b, i64 %c)
;>   ^
;> exit status 1

; ==== lathe -O0
;> too_many_operands.ll:7:3: error: inline assembly needs more registers than there are
;>   call void asm sideeffect "", "Q,Q,Q,~{rax},~{rcx}"(i64 %a, i64 %b, i64 %c)
;>   ^
;> exit status 1
