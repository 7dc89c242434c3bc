; The constants of an address are added last, and a load from a constant at a known place is folded.
; lathe: -stop-after=translate

@table = constant { i8, [2 x i32] } { i8 1, [2 x i32] [i32 2, i32 3] }

define void @f(ptr %p, i32 %row, i64 %column) {
  %known = load i32, ptr getelementptr (i8, ptr @table, i64 8)
  %cell = getelementptr inbounds { i64, [3 x i32] }, ptr %p, i32 %row, i32 1, i64 %column
  store i32 %known, ptr %cell
  ret void
}

; ==== lathe -stop-after=translate
;> mir 1
;>
;> function @f {
;>   number 1
;>   attributes ["distinct-symbols" "address-taken"]
;> b0:
;>   %1:p0, %2:i32, %3:i64 = parameters !Prototype(parameters=[(type=p0 size=8 alignment=8) (type=i32 size=4 alignment=4) (type=i64 size=8 alignment=8)] fixedCount=-1)
;>   %4:i64 = sext %2
;>   %5:i64 = mul nsw %4, i64 24
;>   %6:i64 = shl nsw %3, i64 2
;>   %7:p0 = pointer_add %1, %5
;>   %8:p0 = pointer_add %7, %6
;>   %9:p0 = pointer_add %8, i64 8
;>   store i32 3, %9 !MemoryAccess(size=4 alignment=4)
;>   return
;> }
