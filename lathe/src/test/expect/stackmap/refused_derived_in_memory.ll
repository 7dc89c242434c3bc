; The collector would take the pointer for the start of an object.
; lathe: -O2
declare void @use(ptr)

define void @f(ptr addrspace(1) %a) gc "statepoint-example" {
  %slot = alloca ptr addrspace(1)
  %inner = getelementptr i8, ptr addrspace(1) %a, i64 8
  store ptr addrspace(1) %inner, ptr %slot
  call void @use(ptr %slot)
  ret void
}

; ==== lathe -O2
;> refused_derived_in_memory.ll:8:3: error: a derived pointer is stored in an alloca that is not a plain variable
;>   store ptr addrspace(1) %inner, ptr %slot
;>   ^
;> exit status 1
