/* Calls the intrinsics of SSE to AVX2, FMA, F16C, BMI and AES on pseudo-random values, and prints a hash for each. */
#include <immintrin.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 40, MOST_CALLS = 1500 };

static struct {
  __m128 floats; __m128d doubles; __m128i integers;
  __m256 wide_floats; __m256d wide_doubles; __m256i wide_integers;
  long long scalar; double real;
} in[3];
static struct { const char *name; unsigned long long hash; } results[MOST_CALLS];
static int calls;
static int table[64];

static unsigned long long next(void) {
  static unsigned long long state = 88172645463325252ULL;
  state ^= state << 13; state ^= state >> 7; state ^= state << 17;
  return state;
}

/* Positive, so that no result is a NaN, whose bits the compiler may choose. Some are equal, for the comparisons. */
static double real(void) { return next() % 4 ? (next() % 4000 + 1) / 16.0 : 2.5; }

static void fill(int round) {
  for (int operand = 0; operand < 3; operand++) {
    unsigned long long mask = round % 4 ? ~0ULL : 15;
    for (int lane = 0; lane < 8; lane++) {
      in[operand].floats[lane % 4] = real(); in[operand].wide_floats[lane] = real();
      in[operand].doubles[lane % 2] = real(); in[operand].wide_doubles[lane % 4] = real();
      in[operand].integers[lane % 2] = next() & mask & 0xbbffbbffbbffbbffULL;
      in[operand].wide_integers[lane % 4] = next() & mask;
    }
    in[operand].scalar = next() & mask;
    in[operand].real = real();
  }
  for (int index = 0; index < 64; index++) table[index] = next();
}

__attribute__((noinline)) static void record(const char *name, const void *value, size_t size) {
  results[calls].name = name;
  for (size_t index = 0; index < size; index++)
    results[calls].hash = (results[calls].hash ^ ((const unsigned char *)value)[index]) * 1099511628211ULL + 1;
  calls++;
}

#define RECORD(name, call) { __auto_type value = call; record(name, &value, sizeof value); }
#define APPLY(function, ...) function(__VA_ARGS__)
#define TRY(function) RECORD(#function, APPLY(function, ARGUMENTS))
#define WITH(function, immediate) RECORD(#function, APPLY(function, ARGUMENTS, immediate))

static void on_values(void) {
#define ARGUMENTS in[0].wide_doubles
  TRY(_mm256_sqrt_pd) TRY(_mm256_cvtpd_ps) TRY(_mm256_cvttpd_epi32) TRY(_mm256_cvtpd_epi32) TRY(_mm256_cvtsd_f64)
  TRY(_mm256_movedup_pd) TRY(_mm256_movemask_pd) TRY(_mm256_castpd_ps) TRY(_mm256_castpd_si256)
  TRY(_mm256_castpd256_pd128)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_doubles, in[1].wide_doubles
  TRY(_mm256_add_pd) TRY(_mm256_sub_pd) TRY(_mm256_addsub_pd) TRY(_mm256_div_pd) TRY(_mm256_max_pd) TRY(_mm256_min_pd)
  TRY(_mm256_mul_pd) TRY(_mm256_and_pd) TRY(_mm256_andnot_pd) TRY(_mm256_or_pd) TRY(_mm256_xor_pd) TRY(_mm256_hadd_pd)
  TRY(_mm256_hsub_pd) TRY(_mm256_unpackhi_pd) TRY(_mm256_unpacklo_pd) TRY(_mm256_testz_pd) TRY(_mm256_testc_pd)
  TRY(_mm256_testnzc_pd)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_doubles, in[1].wide_doubles, in[2].wide_doubles
  TRY(_mm256_blendv_pd) TRY(_mm256_fmadd_pd) TRY(_mm256_fmsub_pd) TRY(_mm256_fnmadd_pd) TRY(_mm256_fnmsub_pd)
  TRY(_mm256_fmaddsub_pd) TRY(_mm256_fmsubadd_pd)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_doubles, in[1].wide_integers
  TRY(_mm256_permutevar_pd)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_floats
  TRY(_mm256_sqrt_ps) TRY(_mm256_rsqrt_ps) TRY(_mm256_rcp_ps) TRY(_mm256_cvtps_epi32) TRY(_mm256_cvttps_epi32)
  TRY(_mm256_cvtss_f32) TRY(_mm256_movehdup_ps) TRY(_mm256_moveldup_ps) TRY(_mm256_movemask_ps) TRY(_mm256_castps_pd)
  TRY(_mm256_castps_si256) TRY(_mm256_castps256_ps128)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_floats, in[1].wide_floats
  TRY(_mm256_add_ps) TRY(_mm256_sub_ps) TRY(_mm256_addsub_ps) TRY(_mm256_div_ps) TRY(_mm256_max_ps) TRY(_mm256_min_ps)
  TRY(_mm256_mul_ps) TRY(_mm256_and_ps) TRY(_mm256_andnot_ps) TRY(_mm256_or_ps) TRY(_mm256_xor_ps) TRY(_mm256_hadd_ps)
  TRY(_mm256_hsub_ps) TRY(_mm256_unpackhi_ps) TRY(_mm256_unpacklo_ps) TRY(_mm256_testz_ps) TRY(_mm256_testc_ps)
  TRY(_mm256_testnzc_ps)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_floats, in[1].wide_floats, in[2].wide_floats
  TRY(_mm256_blendv_ps) TRY(_mm256_fmadd_ps) TRY(_mm256_fmsub_ps) TRY(_mm256_fnmadd_ps) TRY(_mm256_fnmsub_ps)
  TRY(_mm256_fmaddsub_ps) TRY(_mm256_fmsubadd_ps)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_floats, in[1].wide_integers
  TRY(_mm256_permutevar_ps) TRY(_mm256_permutevar8x32_ps)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_integers
  TRY(_mm256_cvtepi32_ps) TRY(_mm256_cvtsi256_si32) TRY(_mm256_castsi256_ps) TRY(_mm256_castsi256_pd)
  TRY(_mm256_castsi256_si128) TRY(_mm256_abs_epi8) TRY(_mm256_abs_epi16) TRY(_mm256_abs_epi32)
  TRY(_mm256_movemask_epi8)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_integers, in[1].wide_integers
  TRY(_mm256_testz_si256) TRY(_mm256_testc_si256) TRY(_mm256_testnzc_si256) TRY(_mm256_packs_epi16)
  TRY(_mm256_packs_epi32) TRY(_mm256_packus_epi16) TRY(_mm256_packus_epi32) TRY(_mm256_add_epi8) TRY(_mm256_add_epi16)
  TRY(_mm256_add_epi32) TRY(_mm256_add_epi64) TRY(_mm256_adds_epi8) TRY(_mm256_adds_epi16) TRY(_mm256_adds_epu8)
  TRY(_mm256_adds_epu16) TRY(_mm256_and_si256) TRY(_mm256_andnot_si256) TRY(_mm256_avg_epu8) TRY(_mm256_avg_epu16)
  TRY(_mm256_cmpeq_epi8) TRY(_mm256_cmpeq_epi16) TRY(_mm256_cmpeq_epi32) TRY(_mm256_cmpeq_epi64)
  TRY(_mm256_cmpgt_epi8) TRY(_mm256_cmpgt_epi16) TRY(_mm256_cmpgt_epi32) TRY(_mm256_cmpgt_epi64)
  TRY(_mm256_hadd_epi16) TRY(_mm256_hadd_epi32) TRY(_mm256_hadds_epi16) TRY(_mm256_hsub_epi16) TRY(_mm256_hsub_epi32)
  TRY(_mm256_hsubs_epi16) TRY(_mm256_maddubs_epi16) TRY(_mm256_madd_epi16) TRY(_mm256_max_epi8) TRY(_mm256_max_epi16)
  TRY(_mm256_max_epi32) TRY(_mm256_max_epu8) TRY(_mm256_max_epu16) TRY(_mm256_max_epu32) TRY(_mm256_min_epi8)
  TRY(_mm256_min_epi16) TRY(_mm256_min_epi32) TRY(_mm256_min_epu8) TRY(_mm256_min_epu16) TRY(_mm256_min_epu32)
  TRY(_mm256_mul_epi32) TRY(_mm256_mulhrs_epi16) TRY(_mm256_mulhi_epu16) TRY(_mm256_mulhi_epi16)
  TRY(_mm256_mullo_epi16) TRY(_mm256_mullo_epi32) TRY(_mm256_mul_epu32) TRY(_mm256_or_si256) TRY(_mm256_sad_epu8)
  TRY(_mm256_shuffle_epi8) TRY(_mm256_sign_epi8) TRY(_mm256_sign_epi16) TRY(_mm256_sign_epi32) TRY(_mm256_sub_epi8)
  TRY(_mm256_sub_epi16) TRY(_mm256_sub_epi32) TRY(_mm256_sub_epi64) TRY(_mm256_subs_epi8) TRY(_mm256_subs_epi16)
  TRY(_mm256_subs_epu8) TRY(_mm256_subs_epu16) TRY(_mm256_unpackhi_epi8) TRY(_mm256_unpackhi_epi16)
  TRY(_mm256_unpackhi_epi32) TRY(_mm256_unpackhi_epi64) TRY(_mm256_unpacklo_epi8) TRY(_mm256_unpacklo_epi16)
  TRY(_mm256_unpacklo_epi32) TRY(_mm256_unpacklo_epi64) TRY(_mm256_xor_si256) TRY(_mm256_permutevar8x32_epi32)
  TRY(_mm256_sllv_epi32) TRY(_mm256_sllv_epi64) TRY(_mm256_srav_epi32) TRY(_mm256_srlv_epi32) TRY(_mm256_srlv_epi64)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_integers, in[1].wide_integers, in[2].wide_integers
  TRY(_mm256_blendv_epi8)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_integers, in[1].integers
  TRY(_mm256_sll_epi16) TRY(_mm256_sll_epi32) TRY(_mm256_sll_epi64) TRY(_mm256_sra_epi16) TRY(_mm256_sra_epi32)
  TRY(_mm256_srl_epi16) TRY(_mm256_srl_epi32) TRY(_mm256_srl_epi64)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_integers, in[1].scalar
  TRY(_mm256_slli_epi16) TRY(_mm256_slli_epi32) TRY(_mm256_slli_epi64) TRY(_mm256_srai_epi16) TRY(_mm256_srai_epi32)
  TRY(_mm256_srli_epi16) TRY(_mm256_srli_epi32) TRY(_mm256_srli_epi64)
#undef ARGUMENTS
#define ARGUMENTS in[0].doubles
  TRY(_mm_sqrt_pd) TRY(_mm_cvtpd_ps) TRY(_mm_cvtpd_epi32) TRY(_mm_cvtsd_si32) TRY(_mm_cvttpd_epi32)
  TRY(_mm_cvttsd_si32) TRY(_mm_cvtsd_f64) TRY(_mm_cvtsd_si64) TRY(_mm_cvttsd_si64) TRY(_mm_movemask_pd)
  TRY(_mm_castpd_ps) TRY(_mm_castpd_si128) TRY(_mm_movedup_pd) TRY(_mm256_zextpd128_pd256) TRY(_mm_broadcastsd_pd)
  TRY(_mm256_broadcastsd_pd)
#undef ARGUMENTS
#define ARGUMENTS in[0].doubles, in[1].doubles
  TRY(_mm_add_sd) TRY(_mm_add_pd) TRY(_mm_sub_sd) TRY(_mm_sub_pd) TRY(_mm_mul_sd) TRY(_mm_mul_pd) TRY(_mm_div_sd)
  TRY(_mm_div_pd) TRY(_mm_sqrt_sd) TRY(_mm_min_sd) TRY(_mm_min_pd) TRY(_mm_max_sd) TRY(_mm_max_pd) TRY(_mm_and_pd)
  TRY(_mm_andnot_pd) TRY(_mm_or_pd) TRY(_mm_xor_pd) TRY(_mm_cmpeq_pd) TRY(_mm_cmplt_pd) TRY(_mm_cmple_pd)
  TRY(_mm_cmpgt_pd) TRY(_mm_cmpge_pd) TRY(_mm_cmpord_pd) TRY(_mm_cmpunord_pd) TRY(_mm_cmpneq_pd) TRY(_mm_cmpnlt_pd)
  TRY(_mm_cmpnle_pd) TRY(_mm_cmpngt_pd) TRY(_mm_cmpnge_pd) TRY(_mm_cmpeq_sd) TRY(_mm_cmplt_sd) TRY(_mm_cmple_sd)
  TRY(_mm_cmpgt_sd) TRY(_mm_cmpge_sd) TRY(_mm_cmpord_sd) TRY(_mm_cmpunord_sd) TRY(_mm_cmpneq_sd) TRY(_mm_cmpnlt_sd)
  TRY(_mm_cmpnle_sd) TRY(_mm_cmpngt_sd) TRY(_mm_cmpnge_sd) TRY(_mm_comieq_sd) TRY(_mm_comilt_sd) TRY(_mm_comile_sd)
  TRY(_mm_comigt_sd) TRY(_mm_comige_sd) TRY(_mm_comineq_sd) TRY(_mm_ucomieq_sd) TRY(_mm_ucomilt_sd)
  TRY(_mm_ucomile_sd) TRY(_mm_ucomigt_sd) TRY(_mm_ucomige_sd) TRY(_mm_ucomineq_sd) TRY(_mm_move_sd)
  TRY(_mm_unpackhi_pd) TRY(_mm_unpacklo_pd) TRY(_mm_addsub_pd) TRY(_mm_hadd_pd) TRY(_mm_hsub_pd) TRY(_mm_testz_pd)
  TRY(_mm_testc_pd) TRY(_mm_testnzc_pd) TRY(_mm256_set_m128d) TRY(_mm256_setr_m128d)
#undef ARGUMENTS
#define ARGUMENTS in[0].doubles, in[1].doubles, in[2].doubles
  TRY(_mm_blendv_pd) TRY(_mm_fmadd_pd) TRY(_mm_fmadd_sd) TRY(_mm_fmsub_pd) TRY(_mm_fmsub_sd) TRY(_mm_fnmadd_pd)
  TRY(_mm_fnmadd_sd) TRY(_mm_fnmsub_pd) TRY(_mm_fnmsub_sd) TRY(_mm_fmaddsub_pd) TRY(_mm_fmsubadd_pd)
#undef ARGUMENTS
#define ARGUMENTS in[0].doubles, in[1].floats
  TRY(_mm_cvtss_sd)
#undef ARGUMENTS
#define ARGUMENTS in[0].doubles, in[1].integers
  TRY(_mm_permutevar_pd)
#undef ARGUMENTS
#define ARGUMENTS in[0].doubles, in[1].scalar
  TRY(_mm_cvtsi32_sd) TRY(_mm_cvtsi64_sd)
#undef ARGUMENTS
#define ARGUMENTS in[0].floats
  TRY(_mm_sqrt_ss) TRY(_mm_sqrt_ps) TRY(_mm_rcp_ss) TRY(_mm_rcp_ps) TRY(_mm_rsqrt_ss) TRY(_mm_rsqrt_ps)
  TRY(_mm_cvtss_si32) TRY(_mm_cvt_ss2si) TRY(_mm_cvtss_si64) TRY(_mm_cvttss_si32) TRY(_mm_cvtt_ss2si)
  TRY(_mm_cvttss_si64) TRY(_mm_cvtss_f32) TRY(_mm_movemask_ps) TRY(_mm_cvtps_pd) TRY(_mm_cvtps_epi32)
  TRY(_mm_cvttps_epi32) TRY(_mm_castps_pd) TRY(_mm_castps_si128) TRY(_mm_movehdup_ps) TRY(_mm_moveldup_ps)
  TRY(_mm256_cvtps_pd) TRY(_mm256_zextps128_ps256) TRY(_mm_broadcastss_ps) TRY(_mm256_broadcastss_ps)
#undef ARGUMENTS
#define ARGUMENTS in[0].floats, in[1].doubles
  TRY(_mm_cvtsd_ss)
#undef ARGUMENTS
#define ARGUMENTS in[0].floats, in[1].floats
  TRY(_mm_add_ss) TRY(_mm_add_ps) TRY(_mm_sub_ss) TRY(_mm_sub_ps) TRY(_mm_mul_ss) TRY(_mm_mul_ps) TRY(_mm_div_ss)
  TRY(_mm_div_ps) TRY(_mm_min_ss) TRY(_mm_min_ps) TRY(_mm_max_ss) TRY(_mm_max_ps) TRY(_mm_and_ps) TRY(_mm_andnot_ps)
  TRY(_mm_or_ps) TRY(_mm_xor_ps) TRY(_mm_cmpeq_ss) TRY(_mm_cmpeq_ps) TRY(_mm_cmplt_ss) TRY(_mm_cmplt_ps)
  TRY(_mm_cmple_ss) TRY(_mm_cmple_ps) TRY(_mm_cmpgt_ss) TRY(_mm_cmpgt_ps) TRY(_mm_cmpge_ss) TRY(_mm_cmpge_ps)
  TRY(_mm_cmpneq_ss) TRY(_mm_cmpneq_ps) TRY(_mm_cmpnlt_ss) TRY(_mm_cmpnlt_ps) TRY(_mm_cmpnle_ss) TRY(_mm_cmpnle_ps)
  TRY(_mm_cmpngt_ss) TRY(_mm_cmpngt_ps) TRY(_mm_cmpnge_ss) TRY(_mm_cmpnge_ps) TRY(_mm_cmpord_ss) TRY(_mm_cmpord_ps)
  TRY(_mm_cmpunord_ss) TRY(_mm_cmpunord_ps) TRY(_mm_comieq_ss) TRY(_mm_comilt_ss) TRY(_mm_comile_ss)
  TRY(_mm_comigt_ss) TRY(_mm_comige_ss) TRY(_mm_comineq_ss) TRY(_mm_ucomieq_ss) TRY(_mm_ucomilt_ss)
  TRY(_mm_ucomile_ss) TRY(_mm_ucomigt_ss) TRY(_mm_ucomige_ss) TRY(_mm_ucomineq_ss) TRY(_mm_unpackhi_ps)
  TRY(_mm_unpacklo_ps) TRY(_mm_move_ss) TRY(_mm_movehl_ps) TRY(_mm_movelh_ps) TRY(_mm_addsub_ps) TRY(_mm_hadd_ps)
  TRY(_mm_hsub_ps) TRY(_mm_testz_ps) TRY(_mm_testc_ps) TRY(_mm_testnzc_ps) TRY(_mm256_set_m128) TRY(_mm256_setr_m128)
#undef ARGUMENTS
#define ARGUMENTS in[0].floats, in[1].floats, in[2].floats
  TRY(_mm_blendv_ps) TRY(_mm_fmadd_ps) TRY(_mm_fmadd_ss) TRY(_mm_fmsub_ps) TRY(_mm_fmsub_ss) TRY(_mm_fnmadd_ps)
  TRY(_mm_fnmadd_ss) TRY(_mm_fnmsub_ps) TRY(_mm_fnmsub_ss) TRY(_mm_fmaddsub_ps) TRY(_mm_fmsubadd_ps)
#undef ARGUMENTS
#define ARGUMENTS in[0].floats, in[1].integers
  TRY(_mm_permutevar_ps)
#undef ARGUMENTS
#define ARGUMENTS in[0].floats, in[1].scalar
  TRY(_mm_cvtsi32_ss) TRY(_mm_cvt_si2ss) TRY(_mm_cvtsi64_ss)
#undef ARGUMENTS
#define ARGUMENTS in[0].integers
  TRY(_mm_cvtepi32_pd) TRY(_mm_cvtepi32_ps) TRY(_mm_cvtsi128_si32) TRY(_mm_cvtsi128_si64) TRY(_mm_movemask_epi8)
  TRY(_mm_move_epi64) TRY(_mm_castsi128_ps) TRY(_mm_castsi128_pd) TRY(_mm_abs_epi8) TRY(_mm_abs_epi16)
  TRY(_mm_abs_epi32) TRY(_mm_cvtepi8_epi16) TRY(_mm_cvtepi8_epi32) TRY(_mm_cvtepi8_epi64) TRY(_mm_cvtepi16_epi32)
  TRY(_mm_cvtepi16_epi64) TRY(_mm_cvtepi32_epi64) TRY(_mm_cvtepu8_epi16) TRY(_mm_cvtepu8_epi32) TRY(_mm_cvtepu8_epi64)
  TRY(_mm_cvtepu16_epi32) TRY(_mm_cvtepu16_epi64) TRY(_mm_cvtepu32_epi64) TRY(_mm_minpos_epu16)
  TRY(_mm256_cvtepi32_pd) TRY(_mm256_zextsi128_si256) TRY(_mm256_cvtepi8_epi16) TRY(_mm256_cvtepi8_epi32)
  TRY(_mm256_cvtepi8_epi64) TRY(_mm256_cvtepi16_epi32) TRY(_mm256_cvtepi16_epi64) TRY(_mm256_cvtepi32_epi64)
  TRY(_mm256_cvtepu8_epi16) TRY(_mm256_cvtepu8_epi32) TRY(_mm256_cvtepu8_epi64) TRY(_mm256_cvtepu16_epi32)
  TRY(_mm256_cvtepu16_epi64) TRY(_mm256_cvtepu32_epi64) TRY(_mm256_broadcastb_epi8) TRY(_mm256_broadcastw_epi16)
  TRY(_mm256_broadcastd_epi32) TRY(_mm256_broadcastq_epi64) TRY(_mm_broadcastb_epi8) TRY(_mm_broadcastw_epi16)
  TRY(_mm_broadcastd_epi32) TRY(_mm_broadcastq_epi64) TRY(_mm_cvtph_ps) TRY(_mm256_cvtph_ps) TRY(_mm_aesimc_si128)
#undef ARGUMENTS
#define ARGUMENTS in[0].integers, in[1].integers
  TRY(_mm_add_epi8) TRY(_mm_add_epi16) TRY(_mm_add_epi32) TRY(_mm_add_epi64) TRY(_mm_adds_epi8) TRY(_mm_adds_epi16)
  TRY(_mm_adds_epu8) TRY(_mm_adds_epu16) TRY(_mm_avg_epu8) TRY(_mm_avg_epu16) TRY(_mm_madd_epi16) TRY(_mm_max_epi16)
  TRY(_mm_max_epu8) TRY(_mm_min_epi16) TRY(_mm_min_epu8) TRY(_mm_mulhi_epi16) TRY(_mm_mulhi_epu16)
  TRY(_mm_mullo_epi16) TRY(_mm_mul_epu32) TRY(_mm_sad_epu8) TRY(_mm_sub_epi8) TRY(_mm_sub_epi16) TRY(_mm_sub_epi32)
  TRY(_mm_sub_epi64) TRY(_mm_subs_epi8) TRY(_mm_subs_epi16) TRY(_mm_subs_epu8) TRY(_mm_subs_epu16) TRY(_mm_and_si128)
  TRY(_mm_andnot_si128) TRY(_mm_or_si128) TRY(_mm_xor_si128) TRY(_mm_sll_epi16) TRY(_mm_sll_epi32) TRY(_mm_sll_epi64)
  TRY(_mm_sra_epi16) TRY(_mm_sra_epi32) TRY(_mm_srl_epi16) TRY(_mm_srl_epi32) TRY(_mm_srl_epi64) TRY(_mm_cmpeq_epi8)
  TRY(_mm_cmpeq_epi16) TRY(_mm_cmpeq_epi32) TRY(_mm_cmpgt_epi8) TRY(_mm_cmpgt_epi16) TRY(_mm_cmpgt_epi32)
  TRY(_mm_cmplt_epi8) TRY(_mm_cmplt_epi16) TRY(_mm_cmplt_epi32) TRY(_mm_packs_epi16) TRY(_mm_packs_epi32)
  TRY(_mm_packus_epi16) TRY(_mm_unpackhi_epi8) TRY(_mm_unpackhi_epi16) TRY(_mm_unpackhi_epi32) TRY(_mm_unpackhi_epi64)
  TRY(_mm_unpacklo_epi8) TRY(_mm_unpacklo_epi16) TRY(_mm_unpacklo_epi32) TRY(_mm_unpacklo_epi64) TRY(_mm_hadd_epi16)
  TRY(_mm_hadd_epi32) TRY(_mm_hadds_epi16) TRY(_mm_hsub_epi16) TRY(_mm_hsub_epi32) TRY(_mm_hsubs_epi16)
  TRY(_mm_maddubs_epi16) TRY(_mm_mulhrs_epi16) TRY(_mm_shuffle_epi8) TRY(_mm_sign_epi8) TRY(_mm_sign_epi16)
  TRY(_mm_sign_epi32) TRY(_mm_mullo_epi32) TRY(_mm_mul_epi32) TRY(_mm_min_epi8) TRY(_mm_max_epi8) TRY(_mm_min_epu16)
  TRY(_mm_max_epu16) TRY(_mm_min_epi32) TRY(_mm_max_epi32) TRY(_mm_min_epu32) TRY(_mm_max_epu32) TRY(_mm_testz_si128)
  TRY(_mm_testc_si128) TRY(_mm_testnzc_si128) TRY(_mm_cmpeq_epi64) TRY(_mm_packus_epi32) TRY(_mm_cmpgt_epi64)
  TRY(_mm256_set_m128i) TRY(_mm256_setr_m128i) TRY(_mm_sllv_epi32) TRY(_mm_sllv_epi64) TRY(_mm_srav_epi32)
  TRY(_mm_srlv_epi32) TRY(_mm_srlv_epi64) TRY(_mm_aesenc_si128) TRY(_mm_aesenclast_si128) TRY(_mm_aesdec_si128)
  TRY(_mm_aesdeclast_si128)
#undef ARGUMENTS
#define ARGUMENTS in[0].integers, in[1].integers, in[2].integers
  TRY(_mm_blendv_epi8)
#undef ARGUMENTS
#define ARGUMENTS in[0].integers, in[1].scalar
  TRY(_mm_slli_epi16) TRY(_mm_slli_epi32) TRY(_mm_slli_epi64) TRY(_mm_srai_epi16) TRY(_mm_srai_epi32)
  TRY(_mm_srli_epi16) TRY(_mm_srli_epi32) TRY(_mm_srli_epi64)
#undef ARGUMENTS
#define ARGUMENTS in[0].real
  TRY(_mm_set_ss) TRY(_mm_set1_ps) TRY(_mm_set_ps1) TRY(_mm_set_sd) TRY(_mm_set1_pd) TRY(_mm_set_pd1)
  TRY(_mm256_set1_pd) TRY(_mm256_set1_ps)
#undef ARGUMENTS
#define ARGUMENTS in[0].real, in[1].real
  TRY(_mm_set_pd) TRY(_mm_setr_pd)
#undef ARGUMENTS
#define ARGUMENTS in[0].scalar
  TRY(_mm_cvtsi32_si128) TRY(_mm_cvtsi64_si128) TRY(_mm_set1_epi64x) TRY(_mm_set1_epi32) TRY(_mm_set1_epi16)
  TRY(_mm_set1_epi8) TRY(_mm256_set1_epi32) TRY(_mm256_set1_epi16) TRY(_mm256_set1_epi8) TRY(_mm256_set1_epi64x)
  TRY(_cvtsh_ss) TRY(_mm_tzcnt_32) TRY(_mm_tzcnt_64) TRY(_lzcnt_u32) TRY(_lzcnt_u64) TRY(_mm_popcnt_u32)
  TRY(_mm_popcnt_u64)
#undef ARGUMENTS
#define ARGUMENTS in[0].scalar, in[1].scalar
  TRY(_mm_set_epi64x) TRY(_mm_crc32_u8) TRY(_mm_crc32_u16) TRY(_mm_crc32_u32) TRY(_mm_crc32_u64) TRY(_bextr2_u32)
  TRY(_bextr2_u64) TRY(_bzhi_u32) TRY(_pdep_u32) TRY(_pext_u32) TRY(_bzhi_u64) TRY(_pdep_u64) TRY(_pext_u64)
#undef ARGUMENTS
#define ARGUMENTS in[0].scalar, in[1].scalar, in[2].scalar
  TRY(_bextr_u32) TRY(_bextr_u64)
#undef ARGUMENTS
#define ARGUMENTS in[0].floats
  WITH(_mm_round_ps, 9) WITH(_mm_permute_ps, 27) WITH(_mm_extract_ps, 2) WITH(_mm_cvtps_ph, 1)
#undef ARGUMENTS
#define ARGUMENTS in[0].doubles
  WITH(_mm_round_pd, 10) WITH(_mm_permute_pd, 1)
#undef ARGUMENTS
#define ARGUMENTS in[0].integers
  WITH(_mm_shuffle_epi32, 78) WITH(_mm_shufflelo_epi16, 27) WITH(_mm_shufflehi_epi16, 177) WITH(_mm_slli_si128, 5)
  WITH(_mm_srli_si128, 11) WITH(_mm_slli_epi16, 3) WITH(_mm_srai_epi32, 40) WITH(_mm_srli_epi64, 33)
  WITH(_mm_extract_epi8, 13) WITH(_mm_extract_epi16, 5) WITH(_mm_extract_epi32, 3) WITH(_mm_extract_epi64, 1)
  WITH(_mm_aeskeygenassist_si128, 7)
#undef ARGUMENTS
#define ARGUMENTS in[0].floats, in[1].floats
  WITH(_mm_shuffle_ps, 141) WITH(_mm_blend_ps, 6) WITH(_mm_dp_ps, 243) WITH(_mm_insert_ps, 154) WITH(_mm_round_ss, 9)
  WITH(_mm_cmp_ps, 12) WITH(_mm_cmp_ss, 29)
#undef ARGUMENTS
#define ARGUMENTS in[0].doubles, in[1].doubles
  WITH(_mm_shuffle_pd, 1) WITH(_mm_blend_pd, 2) WITH(_mm_dp_pd, 49) WITH(_mm_round_sd, 10) WITH(_mm_cmp_pd, 8)
  WITH(_mm_cmp_sd, 21)
#undef ARGUMENTS
#define ARGUMENTS in[0].integers, in[1].integers
  WITH(_mm_alignr_epi8, 7) WITH(_mm_blend_epi16, 93) WITH(_mm_blend_epi32, 9) WITH(_mm_mpsadbw_epu8, 5)
  WITH(_mm_clmulepi64_si128, 16) WITH(_mm_cmpistri, 4) WITH(_mm_cmpistrm, 68) WITH(_mm_cmpistra, 0) WITH(_mm_cmpistrc, 4)
  WITH(_mm_cmpistro, 4) WITH(_mm_cmpistrs, 1) WITH(_mm_cmpistrz, 1)
#undef ARGUMENTS
#define ARGUMENTS in[0].integers, in[1].scalar, in[2].integers, in[0].scalar
  WITH(_mm_cmpestri, 4) WITH(_mm_cmpestrm, 68) WITH(_mm_cmpestrc, 4) WITH(_mm_cmpestrz, 0)
#undef ARGUMENTS
#define ARGUMENTS in[0].integers, in[1].scalar
  WITH(_mm_insert_epi8, 9) WITH(_mm_insert_epi16, 3) WITH(_mm_insert_epi32, 2) WITH(_mm_insert_epi64, 1)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_floats
  WITH(_mm256_round_ps, 11) WITH(_mm256_permute_ps, 57) WITH(_mm256_extractf128_ps, 1) WITH(_mm256_cvtps_ph, 2)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_doubles
  WITH(_mm256_round_pd, 8) WITH(_mm256_permute_pd, 5) WITH(_mm256_permute4x64_pd, 147)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_integers
  WITH(_mm256_shuffle_epi32, 27) WITH(_mm256_shufflelo_epi16, 30) WITH(_mm256_slli_si256, 3)
  WITH(_mm256_permute4x64_epi64, 216) WITH(_mm256_extract_epi8, 29) WITH(_mm256_extract_epi16, 9)
  WITH(_mm256_extracti128_si256, 1)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_floats, in[1].wide_floats
  WITH(_mm256_shuffle_ps, 114) WITH(_mm256_blend_ps, 165) WITH(_mm256_dp_ps, 241) WITH(_mm256_cmp_ps, 22)
  WITH(_mm256_permute2f128_ps, 33)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_doubles, in[1].wide_doubles
  WITH(_mm256_shuffle_pd, 6) WITH(_mm256_blend_pd, 9) WITH(_mm256_cmp_pd, 3)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_integers, in[1].wide_integers
  WITH(_mm256_alignr_epi8, 9) WITH(_mm256_blend_epi16, 58) WITH(_mm256_blend_epi32, 195) WITH(_mm256_mpsadbw_epu8, 42)
  WITH(_mm256_permute2x128_si256, 131)
#undef ARGUMENTS
#define ARGUMENTS in[0].wide_integers, in[1].scalar
  WITH(_mm256_insert_epi8, 20) WITH(_mm256_insert_epi64, 2)
#undef ARGUMENTS
}

static void on_memory(void) {
  __m128i few = in[0].integers & 0x0000000f0000000fLL, mask = in[1].integers;
  __m256i many = in[0].wide_integers & 0x0000000f0000000fLL, wide_mask = in[1].wide_integers;
  RECORD("gather", _mm_mask_i32gather_epi32(in[2].integers, table, few, mask, 4))
  RECORD("gather", _mm256_i32gather_epi32(table, many, 8))
  RECORD("gather", _mm256_mask_i32gather_epi64(in[2].wide_integers, (long long *)table, few, wide_mask, 8))
  RECORD("gather", _mm256_i64gather_ps((float *)table, many & 15, 2))
  RECORD("gather", _mm_i64gather_pd((double *)table, few & 15, 8))
  RECORD("maskload", _mm_maskload_ps((float *)table, mask))
  RECORD("maskload", _mm256_maskload_epi64((long long *)table, wide_mask))
  RECORD("lddqu", _mm256_lddqu_si256((__m256i *)(table + 1)))
  _mm256_maskstore_epi32(table, wide_mask, many);
  _mm_maskstore_pd((double *)table + 8, mask, in[0].doubles);
  _mm_maskmoveu_si128(few, mask, (char *)(table + 32));
  _mm_stream_si32(table + 40, in[0].scalar);
  _mm_clflush(table); _mm_sfence(); _mm_lfence(); _mm_mfence(); _mm_pause(); _mm256_zeroupper();
  record("stores", table, sizeof table);
  unsigned long long sum;
  RECORD("addcarry", _addcarry_u64(in[2].scalar, in[0].scalar, in[1].scalar, &sum)) RECORD("sum", sum)
  RECORD("subborrow", _subborrow_u64(in[2].scalar, in[0].scalar, in[1].scalar, &sum)) RECORD("difference", sum)
  _mm_setcsr(_mm_getcsr());
  RECORD("csr", _mm_getcsr() & ~63)
  RECORD("rdtsc", __rdtsc() != 0)
}

int main(void) {
  for (int round = 0; round < ROUNDS; round++) {
    calls = 0;
    fill(round);
    on_values();
    on_memory();
  }
  for (int call = 0; call < calls; call++) printf("%s %llx\n", results[call].name, results[call].hash);
  return 0;
}
