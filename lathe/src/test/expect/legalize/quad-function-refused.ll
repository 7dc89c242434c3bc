; ARM's maths library has no functions of fp128, so a call of one would not link.
; lathe: -mtriple=armv7-linux-gnueabihf
define fp128 @sine(fp128 %angle) {
  %result = call fp128 @llvm.sin(fp128 %angle)
  ret fp128 %result
}

; ==== lathe -mtriple=armv7-linux-gnueabihf
;> quad-function-refused.ll:4:3: error: this target's maths library has no 'sinf128' for fp128
;>   %result = call fp128 @llvm.sin(fp128 %angle)
;>   ^
;> exit status 1
