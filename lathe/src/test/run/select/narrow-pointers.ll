; A 32-bit pointer is extended to an address, whatever its register holds above it.
; targets: x86_64

declare ptr @mmap(ptr, i64, i32, i32, i32, i64)

define i32 @read(i64 %bits) noinline {
  %low = trunc i64 %bits to i32
  %signed = inttoptr i32 %low to ptr addrspace(270)
  %unsigned = inttoptr i32 %low to ptr addrspace(271)
  store i32 21, ptr addrspace(270) %signed
  %first = load volatile i32, ptr addrspace(271) %unsigned
  %second = load i32, ptr addrspace(271) %unsigned
  %sum = add i32 %first, %second
  ret i32 %sum
}

define i32 @main() {
  ; MAP_PRIVATE, MAP_ANONYMOUS and MAP_32BIT.
  %page = call ptr @mmap(ptr null, i64 4096, i32 3, i32 98, i32 -1, i64 0)
  %address = ptrtoint ptr %page to i64
  %dirty = or i64 %address, u0x7abc000000000000
  %sum = call i32 @read(i64 %dirty)
  %wrong = icmp ne i32 %sum, 42
  %status = zext i1 %wrong to i32
  ret i32 %status
}
