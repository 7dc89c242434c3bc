; Short, long and odd vectors reach no last resort: the only counter is that of the division.
; lathe: -O2 -stats -filetype=null
; lathe: -O2 -stats -filetype=null -mattr=+avx
; lathe: -O2 -stats -filetype=null -mcpu=x86-64-v3
; keep: legalize\.
define void @scale(ptr %pixels) {
  %bytes = load <13 x i8>, ptr %pixels
  %floats = uitofp <13 x i8> %bytes to <13 x float>
  %scaled = fmul <13 x float> %floats, splat (float 0.5)
  %result = fptoui <13 x float> %scaled to <13 x i8>
  store <13 x i8> %result, ptr %pixels
  ret void
}

define i1 @any_differs(ptr %left, ptr %right) {
  %a = load <32 x i16>, ptr %left
  %b = load <32 x i16>, ptr %right
  %differs = icmp ne <32 x i16> %a, %b
  %result = call i1 @llvm.vector.reduce.or.v32i1(<32 x i1> %differs)
  ret i1 %result
}

define i32 @largest_chosen(<8 x i8> %keys, ptr %values) {
  %all = load <8 x i32>, ptr %values
  %chosen = icmp sgt <8 x i8> %keys, zeroinitializer
  %some = select <8 x i1> %chosen, <8 x i32> %all, <8 x i32> zeroinitializer
  %saturated = call <8 x i32> @llvm.uadd.sat.v8i32(<8 x i32> %some, <8 x i32> %all)
  %result = call i32 @llvm.vector.reduce.umax.v8i32(<8 x i32> %saturated)
  ret i32 %result
}

define <16 x i8> @shift_bytes(<16 x i8> %values, <16 x i8> %amounts) {
  %result = ashr <16 x i8> %values, %amounts
  ret <16 x i8> %result
}

define <2 x i16> @divide(<2 x i16> %a, <2 x i16> %b) {
  %result = sdiv <2 x i16> %a, %b
  ret <2 x i16> %result
}

; ==== lathe -O2 -stats -filetype=null
;>          1  legalize.scalarized.sdiv.v2i16

; ==== lathe -O2 -stats -filetype=null -mattr=+avx
;>          1  legalize.scalarized.sdiv.v2i16

; ==== lathe -O2 -stats -filetype=null -mcpu=x86-64-v3
;>          1  legalize.scalarized.sdiv.v2i16
