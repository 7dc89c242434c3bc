; lathe: -O2
define void @f() {
  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 1, i32 12, ptr @f, i32 0)
  ret void
}

; ==== lathe -O2
;> refused_short_patch.ll:3:3: error: a patchpoint with a target needs at least 13 bytes
;>   call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 1, i32 12, ptr @f, i32 0)
;>   ^
;> exit status 1
