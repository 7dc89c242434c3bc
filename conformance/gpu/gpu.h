// What a test kernel may use of its machine. The same source compiles as CUDA, as HIP, and as C++ for the host.
// A warp is 32 lanes everywhere, so that a kernel's results do not depend on the size of a wave.
#pragma once

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef _Float16 f16;

#if defined(__NVPTX__) || defined(__AMDGCN__)
#define KERNEL extern "C" __attribute__((global)) void
#define DEVICE static __attribute__((device))
#define SHARED __attribute__((shared))
#define DYNAMIC_SHARED(type, name) extern __attribute__((shared)) type name[]
#define CONSTANT __attribute__((constant))
#define GLOBAL __attribute__((device))
#else
#define KERNEL extern "C" void
#define DEVICE static
#define SHARED static
#define DYNAMIC_SHARED(type, name) type *name = (type *)host_dynamic_shared
#define CONSTANT
#define GLOBAL
#endif

#define INLINE DEVICE inline __attribute__((always_inline))
#define NOINLINE DEVICE __attribute__((noinline))

#if defined(__NVPTX__)

#define THREAD(axis) ((u32)__nvvm_read_ptx_sreg_tid_##axis())
#define GROUP(axis) ((u32)__nvvm_read_ptx_sreg_ctaid_##axis())
#define GROUP_SIZE(axis) ((u32)__nvvm_read_ptx_sreg_ntid_##axis())
INLINE void barrier() { __syncthreads(); }
INLINE u32 shuffle(u32 value, u32 lane) { return __nvvm_shfl_sync_idx_i32(~0u, value, lane & 31, 31); }
INLINE u32 ballot(bool vote) { return __nvvm_vote_ballot_sync(~0u, vote); }

#elif defined(__AMDGCN__)

#define THREAD(axis) ((u32)__builtin_amdgcn_workitem_id_##axis())
#define GROUP(axis) ((u32)__builtin_amdgcn_workgroup_id_##axis())
#define GROUP_SIZE(axis) ((u32)__builtin_amdgcn_workgroup_size_##axis())
INLINE void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
INLINE u32 first_lane_of_warp() { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)) & 32; }
INLINE u32 shuffle(u32 value, u32 lane) {
  return __builtin_amdgcn_ds_bpermute((first_lane_of_warp() | (lane & 31)) * 4, value);
}
#if WAVE_SIZE == 64
INLINE u32 ballot(bool vote) { return __builtin_amdgcn_ballot_w64(vote) >> first_lane_of_warp(); }
#else
INLINE u32 ballot(bool vote) { return __builtin_amdgcn_ballot_w32(vote); }
#endif

#else

// host.c defines these.
extern "C" {
extern struct { u32 x, y, z; } host_thread, host_group, host_group_size;
extern char host_dynamic_shared[];
void barrier();
u32 shuffle(u32 value, u32 lane);
u32 ballot(bool vote);
}
#define THREAD(axis) host_thread.axis
#define GROUP(axis) host_group.axis
#define GROUP_SIZE(axis) host_group_size.axis

#endif

#define INDEX(axis) (GROUP(axis) * GROUP_SIZE(axis) + THREAD(axis))

// ATOMIC(fetch_add, address, value) is atomic for the whole device, GROUP_ATOMIC for the group.
#define ATOMIC(operation, ...) __scoped_atomic_##operation(__VA_ARGS__, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
#define GROUP_ATOMIC(operation, ...) __scoped_atomic_##operation(__VA_ARGS__, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP)
