; The bases of two derived pointers meet in a twin of their select, and a leaf call gets no statepoint.
; lathe: -O0 -stop-after=translate
; keep: select|store|load|call|stack_map
declare void @collect()
declare void @leaf() "gc-leaf-function"

define i64 @f(i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b) gc "statepoint-example" {
  %inner = getelementptr i8, ptr addrspace(1) %a, i64 8
  %p = select i1 %c, ptr addrspace(1) %inner, ptr addrspace(1) %b
  call void @leaf()
  call void @collect()
  %v = load i64, ptr addrspace(1) %p
  ret i64 %v
}

; ==== lathe -O0 -stop-after=translate
;>   needs stack_maps
;>   %5:p1 = select %1, %2, %3
;>   store %5, p0 #0 !MemoryAccess(size=8 alignment=8)
;>   %6:p1 = select %1, %4, %3
;>   store %6, p0 #1 !MemoryAccess(size=8 alignment=8)
;>   call p0 @leaf !CallSite(convention="ccc" attributes=["gc-leaf-function"])
;>   stack_map p0 @collect, p0 #0, p0 #1, p0 #0 !StackMapSite(kind=statepoint id=2882400000 call=(convention="ccc") entries=[(form=constant size=8) (form=constant size=8) (form=constant size=8) (form=contents size=8 operand=1) (form=contents size=8 operand=2) (form=contents size=8 operand=3) (form=contents size=8 operand=3)])
;>   %7:p1 = load p0 #1 !MemoryAccess(size=8 alignment=8)
;>   %8:i64 = load %7 !MemoryAccess(size=8 alignment=8 addressSpace=1)
