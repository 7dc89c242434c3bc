; lathe: -O2
define void @f() safestack {
  ret void
}

; ==== lathe -O2
;> refused_attribute.ll:2:1: error: the attribute 'safestack' is not supported
;> define void @f() safestack {
;> ^
;> exit status 1
