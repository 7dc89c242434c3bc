; lathe: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -mattr=-xnack -filetype=obj
; through: llvm-readelf-22 -h --notes -r -s
; keep: ABI|Flags|R_AMDGPU|\.kd|amdhsa\.|_size:|value_kind: +(by|global|dynamic)|\.offset: +(0|8|16|48)$|spill
; The module's flag chooses the version, and the metadata agrees with the layout of the arguments and of shared memory.
@first = internal addrspace(3) global [3 x i8] poison
@second = internal addrspace(3) global [5 x double] poison

define amdgpu_kernel void @kernel(i8 %byte, ptr addrspace(1) %out, ptr addrspace(4) byref([4 x i64]) %table, ptr addrspace(3) %extra) {
  store volatile i8 %byte, ptr addrspace(3) @first
  %value = load volatile double, ptr addrspace(3) @second
  store double %value, ptr addrspace(1) %out
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}

; ==== lathe -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -mattr=-xnack -filetype=obj
;>   OS/ABI:                            AMDGPU - HSA
;>   ABI Version:                       3
;>   Flags:                             0x64c, gfx942, xnack-, sramecc
;> 0000000000000010  0000000200000005 R_AMDGPU_REL64         0000000000000000 kernel + 10
;>      3: 0000000000000000    64 OBJECT  GLOBAL DEFAULT     4 kernel.kd
;> amdhsa.kernels:
;>       - .offset:         0
;>         .value_kind:     by_value
;>         .offset:         8
;>         .value_kind:     global_buffer
;>       - .offset:         16
;>         .value_kind:     by_value
;>         .offset:         48
;>         .value_kind:     dynamic_shared_pointer
;>     .group_segment_fixed_size: 43
;>     .kernarg_segment_size: 52
;>     .max_flat_workgroup_size: 1024
;>     .private_segment_fixed_size: 0
;>     .sgpr_spill_count: 0
;>     .symbol:         kernel.kd
;>     .vgpr_spill_count: 0
;>     .wavefront_size: 64
;> amdhsa.target:   'amdgcn-amd-amdhsa--gfx942:xnack-'
;> amdhsa.version:
