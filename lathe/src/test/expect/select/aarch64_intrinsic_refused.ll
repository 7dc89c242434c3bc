; lathe: -mtriple=aarch64-linux-gnu
define i32 @checksum(i32 %sum, i32 %word) {
  %next = call i32 @llvm.aarch64.crc32w(i32 %sum, i32 %word)
  ret i32 %next
}

; ==== lathe -mtriple=aarch64-linux-gnu
;> aarch64_intrinsic_refused.ll:3:3: error: 'llvm.aarch64.crc32w' needs the feature crc
;>   %next = call i32 @llvm.aarch64.crc32w(i32 %sum, i32 %word)
;>   ^
;> exit status 1
