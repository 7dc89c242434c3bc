; A code object as llvm-readelf finds it through its dynamic section: segments, hashed symbols, and what is left for the
; loader. The zeros take no room in the file, and a hidden or internal symbol is not exported.
; lathe: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=hsaco
; through: llvm-readelf-22 --program-headers --hash-symbols --dyn-relocations --wide
; keep: file type|LOAD .* RW|DYNAMIC|(OBJECT|NOTYPE) +GLOBAL|R_AMDGPU|warning|^ +0[0-9]\s
; drop: kernel\.kd
@zeros = protected addrspace(1) global [4096 x i32] zeroinitializer
@secret = hidden addrspace(1) global i32 7
@elsewhere = external addrspace(1) global i32
@table = addrspace(1) global [2 x ptr addrspace(1)] [ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @zeros, i64 8), ptr addrspace(1) @elsewhere]

define amdgpu_kernel void @kernel() {
  %x = load i32, ptr addrspace(1) @elsewhere
  store i32 %x, ptr addrspace(1) @secret
  ret void
}

; ==== lathe -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=hsaco
;>     5   1: 0000000000000000     0 NOTYPE  GLOBAL DEFAULT UND elsewhere
;>     2   1: 0000000000002008    16 OBJECT  GLOBAL DEFAULT   3 table
;>     1   5: 00000000000020b0 16384 OBJECT  GLOBAL PROTECTED   2 zeros
;> Elf file type is DYN (Shared object file)
;>   LOAD           0x002000 0x0000000000002000 0x0000000000002000 0x0000b0 0x0040b0 RW  0x1000
;>   DYNAMIC        0x002020 0x0000000000002020 0x0000000000002020 0x000090 0x000090 RW  0x8
;>    00     .rodata .note .dynsym .dynstr .hash .rela.dyn
;>    01     .text
;>    02     .bss .data .got .dynamic
;>    03     .dynamic
;>    04
;>    05     .note
;> 0000000000002008  000000000000000d R_AMDGPU_RELATIVE64               20b8
;> 0000000000002010  0000000500000003 R_AMDGPU_ABS64         0000000000000000 elsewhere + 0
;> 0000000000002018  0000000500000003 R_AMDGPU_ABS64         0000000000000000 elsewhere + 0
