; A caller must honour alignstack as its callee does: the pair starts 16 bytes into the arguments, not 8.
; targets: aarch64

define double @last([8 x double] %registers, double %first, [2 x double] alignstack(16) %pair) noinline {
  %low = extractvalue [2 x double] %pair, 0
  ret double %low
}

define i32 @main() {
  %low = call double @last([8 x double] zeroinitializer, double 1.0, [2 x double] alignstack(16) [double 2.0, double 3.0])
  %wrong = fcmp une double %low, 2.0
  %status = zext i1 %wrong to i32
  ret i32 %status
}
