; Stated weights stay; otherwise a loop repeats, and a way to a cold call is rare.
; lathe: -stop-after=translate

declare void @complain() cold

define void @f(ptr %p, i1 %stated, i1 %wrong) {
entry:
  br i1 %stated, label %loop, label %check, !prof !0
loop:
  %again = load volatile i1, ptr %p
  br i1 %again, label %loop, label %check
check:
  br i1 %wrong, label %cold, label %end
cold:
  call void @complain()
  br label %end
end:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 3}

; ==== lathe -stop-after=translate
;> mir 1
;>
;> function @f {
;>   attributes ["distinct-symbols" "address-taken"]
;> b0:
;>   %1:p0, %2:i1, %3:i1 = parameters !Prototype(parameters=[(type=p0 size=8 alignment=8) (type=i1 size=1 alignment=1) (type=i1 size=1 alignment=1)] fixedCount=-1)
;>   branch %2 -> b1 (0.25), b2 (0.75)
;> b1:
;>   %4:i1 = load %1 !MemoryAccess(size=1 alignment=1 isVolatile)
;>   branch %4 -> b1 (0.96875), b2 (0.03125)
;> b2:
;>   branch %3 -> b3 (0.030303031), b4 (0.969697)
;> b3:
;>   call p0 @complain !CallSite(convention="ccc" attributes=[cold])
;>   jump -> b4
;> b4:
;>   return
;> }
