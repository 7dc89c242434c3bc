; The collector would not find the reference.
; lathe: -O2
declare void @use(ptr)

define void @f(ptr addrspace(1) %a) gc "statepoint-example" {
  %bytes = alloca [8 x i8]
  store ptr addrspace(1) %a, ptr %bytes
  call void @use(ptr %bytes)
  ret void
}

; ==== lathe -O2
;> refused_untyped_alloca.ll:7:3: error: a reference is stored in an alloca whose type holds none
;>   store ptr addrspace(1) %a, ptr %bytes
;>   ^
;> exit status 1
