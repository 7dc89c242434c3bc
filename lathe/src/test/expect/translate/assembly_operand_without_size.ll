; A function or an incomplete type can be a memory operand.
; lathe: -O2
; keep: prefetch
%incomplete = type opaque

define void @f(ptr %p) {
  call void asm sideeffect "prefetcht0 $0", "*m"(ptr elementtype(void ()) %p)
  call void asm sideeffect "prefetcht1 $0", "*m"(ptr elementtype(%incomplete) %p)
  ret void
}

; ==== lathe -O2
;> 	prefetcht0 (%rdi)
;> 	prefetcht1 (%rdi)
