; What only dead data names is dead too. A comdat stays whole, and llvm.used keeps what it lists.
; lathe: -O2
; keep: ^[a-z_]+:

$pair = comdat any

@dead_table = internal constant ptr @dead_function
@live_table = constant ptr @first
@second = linkonce_odr global i32 1, comdat($pair)
@listed = internal global i32 2
@llvm.used = appending global [1 x ptr] [ptr @listed], section "llvm.metadata"

define internal void @dead_function() {
  ret void
}

define linkonce_odr void @first() comdat($pair) {
  ret void
}

; ==== lathe -O2
;> live_table:
;> second:
;> listed:
;> first:
