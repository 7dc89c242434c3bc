; A GPU has registers for booleans but cannot compare them, so the comparison of their extensions must stay wide.
; lathe: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -stop-after=combine-legal
; keep: icmp .*, i1 |icmp .*, i32 0, eq
define i2 @unset(i2 %bits) {
  %lanes = bitcast i2 %bits to <2 x i1>
  %equal = icmp eq <2 x i1> %lanes, zeroinitializer
  %r = bitcast <2 x i1> %equal to i2
  ret i2 %r
}

; ==== lathe -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -stop-after=combine-legal
;>   %7:i1 = icmp %5, i32 0, eq
;>   %8:i1 = icmp %6, i32 0, eq
