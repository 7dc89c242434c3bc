// Prints a checksum of what each expression gives, over a few sets of inputs.
#include <arm_acle.h>
#include <arm_neon.h>
#include <stdio.h>
#include <string.h>

static union {
  uint8_t bytes[128];
  uint64_t words[16];
} in, out;

#define AT(type, n) ({ type value; memcpy(&value, in.bytes + 16 * (n), sizeof value); value; })
#define B(n) AT(uint8x16_t, n)
#define SB(n) AT(int8x16_t, n)
#define H(n) AT(uint16x8_t, n)
#define SH(n) AT(int16x8_t, n)
#define W(n) AT(uint32x4_t, n)
#define SW(n) AT(int32x4_t, n)
#define D(n) AT(uint64x2_t, n)
#define LB(n) AT(uint8x8_t, n)
#define LH(n) AT(int16x4_t, n)
#define LW(n) AT(uint32x2_t, n)
#define ONE(n) AT(int64x1_t, n)
#define F(n) vcvtq_f32_s32(vshrq_n_s32(SW(n), 20))
#define SMALL(n) vandq_u8(B(n), vdupq_n_u8(63))

static void report(const char *text, void (*compute)(void)) {
  uint64_t state = 1, sum = 0;
  for (int round = 0; round < 8; round++) {
    for (int word = 0; word < 16; word++) in.words[word] = state = state * 6364136223846793005u + 1442695040888963407u;
    memset(&out, 0, sizeof out);
    compute();
    for (int word = 0; word < 16; word++) sum = (sum ^ sum >> 29) * 31 + out.words[word];
  }
  printf("%s %llx\n", text, (unsigned long long)sum);
}

#define NAMED(n, text, statement)                                                                                      \
  static void compute##n(void) { statement; }                                                                          \
  __attribute__((constructor(101 + n))) static void run##n(void) { report(text, compute##n); }
#define COUNTED(n, text, statement) NAMED(n, text, statement)
#define EFFECT(statement) COUNTED(__COUNTER__, #statement, statement)
#define VALUE(expression) COUNTED(__COUNTER__, #expression, __auto_type value = expression; memcpy(&out, &value, sizeof value))

VALUE(vhaddq_u8(B(0), B(1))) VALUE(vrhaddq_s16(SH(0), SH(1))) VALUE(vhsubq_s32(SW(0), SW(1)))
VALUE(vqaddq_s8(SB(0), SB(1))) VALUE(vqsubq_u64(D(0), D(1))) VALUE(vqadd_s64(ONE(0), ONE(1)))
VALUE(vqadds_s32(in.words[0], in.words[1])) VALUE(vshlq_s8(SB(0), SB(1))) VALUE(vqrshlq_u16(H(0), SH(1)))
VALUE(vrshrq_n_s16(SH(0), 3)) VALUE(vqshlq_n_u32(W(0), 2)) VALUE(vqshluq_n_s16(SH(0), 1)) VALUE(vsraq_n_u16(H(0), H(1), 5))
VALUE(vmaxq_s8(SB(0), SB(1))) VALUE(vpminq_u16(H(0), H(1))) VALUE(vabdq_u8(B(0), B(1))) VALUE(vabal_u8(H(0), LB(1), LB(2)))
VALUE(vmull_u32(LW(0), LW(1))) VALUE(vmull_high_s16(SH(0), SH(1))) VALUE(vmlal_u32(D(0), LW(1), LW(2)))
VALUE(vmlsl_s16(SW(0), LH(1), LH(2))) VALUE(vmlal_high_u8(H(0), B(1), B(2))) VALUE(vmull_n_s16(LH(0), 77))
VALUE(vaddl_high_u8(B(0), B(1))) VALUE(vsubw_s16(SW(0), LH(1))) VALUE(vshll_n_u8(LB(0), 3)) VALUE(vmovl_high_s8(SB(0)))
VALUE(vqdmulhq_s16(SH(0), SH(1))) VALUE(vqrdmulhq_s32(SW(0), SW(1))) VALUE(vqdmlal_s16(SW(0), LH(1), LH(2)))
VALUE(vpaddq_u8(B(0), B(1))) VALUE(vpaddlq_s16(SH(0))) VALUE(vpaddl_u32(LW(0))) VALUE(vpadalq_u8(H(0), B(1)))
VALUE(vaddvq_u8(B(0))) VALUE(vaddvq_u64(D(0))) VALUE(vmaxvq_s16(SH(0))) VALUE(vminv_u32(LW(0))) VALUE(vaddlvq_u8(B(0)))
VALUE(vaddlvq_s8(SB(0))) VALUE(vaddlvq_s16(SH(0))) VALUE(vaddlvq_s32(SW(0))) VALUE(vaddlv_u32(LW(0)))
VALUE(vqmovn_s32(SW(0))) VALUE(vqmovun_s16(SH(0))) VALUE(vqmovn_high_u16(LB(0), H(1))) VALUE(vshrn_n_u64(D(0), 32))
VALUE(vqrshrun_n_s16(SH(0), 6)) VALUE(vrshrn_n_u32(W(0), 9)) VALUE(vqshrn_n_u64(D(0), 30)) VALUE(vraddhn_u16(H(0), H(1)))
VALUE(vabsq_s32(SW(0))) VALUE(vqnegq_s8(SB(0))) VALUE(vclsq_s16(SH(0))) VALUE(vclzq_u32(W(0))) VALUE(vcntq_u8(B(0)))
VALUE(vrbitq_u8(B(0))) VALUE(vsliq_n_u32(W(0), W(1), 7)) VALUE(vsriq_n_u64(D(0), D(1), 40)) VALUE(vtstq_u8(B(0), B(1)))
VALUE(vbslq_u16(H(0), H(1), H(2))) VALUE(vextq_u8(B(0), B(1), 5)) VALUE(vrev32q_u8(B(0))) VALUE(vzipq_u16(H(0), H(1)))
VALUE(vuzpq_u32(W(0), W(1))) VALUE(vtrn_u8(LB(0), LB(1))) VALUE(vdupq_laneq_u16(H(0), 5)) VALUE(vcopyq_laneq_u8(B(0), 3, B(1), 9))
VALUE(__builtin_shufflevector(H(0), H(1), 9, 2, 2, 15, 0, 4, 8, 1)) VALUE(__builtin_shufflevector(W(0), W(0), 3, 2, 1, 0))
VALUE(__builtin_shufflevector(LB(0), LB(1), 7, 8, 0, 0, 13, 2, 9, 4)) VALUE(__builtin_shufflevector(W(0), W(1), 0, 6, 5, 3))
VALUE(vqtbl1q_u8(B(0), SMALL(1))) VALUE(vqtbx1q_u8(B(2), B(0), SMALL(1))) VALUE(vqtbl3q_u8(vld1q_u8_x3(in.bytes), SMALL(4)))
VALUE(vqtbx2q_u8(B(5), vld2q_u8(in.bytes), SMALL(4))) VALUE(vld3q_u16((uint16_t *)in.bytes)) VALUE(vld4_u8(in.bytes))
VALUE(vld1q_dup_u32((uint32_t *)in.bytes)) VALUE(vld1q_lane_u16((uint16_t *)in.bytes, H(1), 6))
EFFECT(vst4q_u8(out.bytes, vld1q_u8_x4(in.bytes))) EFFECT(vst2_u8(out.bytes, vtrn_u8(LB(0), LB(1))))
EFFECT(vst1q_u8_x2(out.bytes, vld2q_u8(in.bytes))) EFFECT(vst1q_lane_u8(out.bytes, vaddq_u8(B(0), B(1)), 11))
VALUE(vmaxq_f32(F(0), F(1))) VALUE(vpaddq_f32(F(0), F(1))) VALUE(vabdq_f32(F(0), F(1))) VALUE(vaddvq_f32(F(0)))
VALUE(vmaxnmvq_f32(F(0))) VALUE(vrecpeq_f32(F(0))) VALUE(vrecpsq_f32(F(0), F(1))) VALUE(vcagtq_f32(F(0), F(1)))
VALUE(vfmaq_laneq_f32(F(0), F(1), F(2), 2)) VALUE(vfmsq_f32(F(0), F(1), F(2))) VALUE(vcvtnq_s32_f32(vmulq_n_f32(F(0), 0.3f)))
VALUE(vcvtas_s32_f32(in.bytes[0] * 0.25f)) VALUE(vcvt_high_f64_f32(F(0))) VALUE(vcvt_f32_f16(vcvt_f16_f32(F(0))))
VALUE(vdotq_u32(W(0), B(1), B(2))) VALUE(vaesmcq_u8(vaeseq_u8(B(0), B(1)))) VALUE(vmull_p64(in.words[0], in.words[1]))
VALUE(vsha256hq_u32(W(0), W(1), W(2))) VALUE(vsha1cq_u32(W(0), vsha1h_u32(in.words[2]), W(2)))
VALUE(__crc32cd(__crc32b(in.words[0], in.bytes[9]), in.words[2]))
// Work on one lane stays in SIMD registers.
VALUE(vshr_n_s64(vadd_s64(vqadd_s64(ONE(0), ONE(1)), ONE(2)), 7)) VALUE((double)(int64_t)(vaddvq_u64(D(0)) ^ in.words[5]))

int main(void) { return 0; }
