; A space flows through offsets and phis, and stops where two spaces meet. Offsets shrink to a 32-bit pointer's width.
; lathe: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O0 -stop-after=infer-address-spaces
; keep: %
define amdgpu_kernel void @kernel(ptr %global, ptr addrspace(3) %shared, i64 %step, i1 %which) {
entry:
  %start = addrspacecast ptr addrspace(3) %shared to ptr
  %end = getelementptr i8, ptr %start, i64 64
  br label %loop
loop:
  %at = phi ptr [ %start, %entry ], [ %next, %loop ]
  store i8 0, ptr %at
  %next = getelementptr i8, ptr %at, i64 %step
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  %either = select i1 %which, ptr %global, ptr %next
  store ptr %global, ptr %either
  store ptr %next, ptr %global
  ret void
}

; ==== lathe -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O0 -stop-after=infer-address-spaces
;>   %1:p0, %2:p3, %3:i64, %4:i1 = parameters !Prototype(parameters=[(type=p0 size=8 alignment=8) (type=p3 size=4 alignment=4) (type=i64 size=8 alignment=8) (type=i1 size=1 alignment=1)] fixedCount=-1)
;>   %5:p1 = addrspacecast %1
;>   %6:p3 = pointer_add %2, i32 64
;>   %7:p3 = phi [%2, b0], [%9, b1]
;>   store i8 0, %7 !MemoryAccess(size=1 alignment=1 addressSpace=3)
;>   %8:i32 = trunc %3
;>   %9:p3 = pointer_add %7, %8
;>   %10:p0 = addrspacecast %9
;>   %11:i1 = icmp %9, %6, ne
;>   branch %11 -> b1, b2
;>   %12:p0 = select %4, %1, %10
;>   store %1, %12 !MemoryAccess(size=8 alignment=8)
;>   store %10, %5 !MemoryAccess(size=8 alignment=8 addressSpace=1)
