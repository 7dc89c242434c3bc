; lathe: -O2
define void @f(ptr %callee) {
  call void %callee() [ "kcfi"(i32 1) ]
  ret void
}

; ==== lathe -O2
;> refused_bundle.ll:3:3: error: the operand bundle 'kcfi' is not supported
;>   call void %callee() [ "kcfi"(i32 1) ]
;>   ^
;> exit status 1
