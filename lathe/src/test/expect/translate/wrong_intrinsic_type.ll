; lathe: -O2
declare i32 @llvm.smax.i32(i32, float)

define i32 @f() {
  %r = call i32 @llvm.smax.i32(i32 1, float 2.0)
  ret i32 %r
}

; ==== lathe -O2
;> wrong_intrinsic_type.ll:5:3: error: the intrinsic 'llvm.smax.i32' cannot have the type 'i32 (i32, float)'
;>   %r = call i32 @llvm.smax.i32(i32 1, float 2.0)
;>   ^
;> exit status 1
