; vzeroupper comes before calls and returns that follow YMM code, unless they pass a YMM register.
; lathe: -O2 -mattr=+avx2
; keep: ^\w+:|^\s+(vzeroupper|call|ret)

declare void @narrow(double)
declare void @wide(<8 x float>)

define void @calls(ptr %p) {
  notail call void @narrow(double 0.0)
  %v = load volatile <8 x float>, ptr %p
  notail call void @wide(<8 x float> %v)
  notail call void @narrow(double 0.0)
  ret void
}

define void @stores(<8 x float> %v, ptr %p) {
  store <8 x float> %v, ptr %p
  ret void
}

define <8 x float> @loads(ptr %p) {
  %v = load <8 x float>, ptr %p
  ret <8 x float> %v
}

; ==== lathe -O2 -mattr=+avx2
;> calls:
;> 	callq	narrow@PLT
;> 	callq	wide@PLT
;> 	vzeroupper
;> 	callq	narrow@PLT
;> 	retq
;> stores:
;> 	vzeroupper
;> 	retq
;> loads:
;> 	retq
