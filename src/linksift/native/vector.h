/* Sixteen bytes at a time, on SSE2 or NEON. Elsewhere LS_VECTOR is 0 and search.h goes byte by byte. */
#ifndef LINKSIFT_VECTOR_H
#define LINKSIFT_VECTOR_H

#include <stdint.h>

#if defined(_MSC_VER)
#include <intrin.h>
#define LS_INLINE static __forceinline
#define LS_RARE static __declspec(noinline)
#define LS_LIKELY(condition) (condition)
#define LS_IS_CONSTANT(value) 0
#define LS_UNROLL
#else
#define LS_INLINE static inline __attribute__((always_inline, unused))
#define LS_RARE static __attribute__((noinline, pure, unused))
#define LS_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define LS_IS_CONSTANT(value) __builtin_constant_p(value)
#define LS_UNROLL _Pragma("GCC unroll 4")
#endif

#define LS_WIDTH 16

#if defined(LINKSIFT_PORTABLE)
#define LS_VECTOR 0

#elif defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define LS_VECTOR 1
#define LS_BITS_PER_LANE 1
typedef __m128i ls_vector;
LS_INLINE ls_vector ls_load(const uint8_t *at) { return _mm_loadu_si128((const __m128i *)at); }
LS_INLINE ls_vector ls_splat(int byte) { return _mm_set1_epi8((char)byte); }
LS_INLINE ls_vector ls_or(ls_vector a, ls_vector b) { return _mm_or_si128(a, b); }
LS_INLINE ls_vector ls_and(ls_vector a, ls_vector b) { return _mm_and_si128(a, b); }
LS_INLINE ls_vector ls_and_not(ls_vector a, ls_vector b) { return _mm_andnot_si128(b, a); }
LS_INLINE ls_vector ls_subtract(ls_vector a, ls_vector b) { return _mm_sub_epi8(a, b); }
LS_INLINE ls_vector ls_equal(ls_vector a, int byte) { return _mm_cmpeq_epi8(a, ls_splat(byte)); }
/* SSE2 compares with sign, so `low` is first moved to the lowest signed byte. */
LS_INLINE ls_vector ls_outside(ls_vector a, int low, int high) {
    return _mm_cmpgt_epi8(_mm_add_epi8(a, ls_splat(0x80 - low)), ls_splat(0x80 - low + high));
}
LS_INLINE uint64_t ls_bits(ls_vector lanes) { return (uint32_t)_mm_movemask_epi8(lanes); }
LS_INLINE int ls_sum(ls_vector a) {
    __m128i halves = _mm_sad_epu8(a, _mm_setzero_si128());
    return _mm_cvtsi128_si32(halves) + _mm_extract_epi16(halves, 4);
}

#elif (defined(__aarch64__) && !defined(__AARCH64EB__)) || defined(_M_ARM64)
#include <arm_neon.h>
#define LS_VECTOR 1
#define LS_BITS_PER_LANE 4
typedef uint8x16_t ls_vector;
LS_INLINE ls_vector ls_load(const uint8_t *at) { return vld1q_u8(at); }
LS_INLINE ls_vector ls_splat(int byte) { return vdupq_n_u8((uint8_t)byte); }
LS_INLINE ls_vector ls_or(ls_vector a, ls_vector b) { return vorrq_u8(a, b); }
LS_INLINE ls_vector ls_and(ls_vector a, ls_vector b) { return vandq_u8(a, b); }
LS_INLINE ls_vector ls_and_not(ls_vector a, ls_vector b) { return vbicq_u8(a, b); }
LS_INLINE ls_vector ls_subtract(ls_vector a, ls_vector b) { return vsubq_u8(a, b); }
LS_INLINE ls_vector ls_equal(ls_vector a, int byte) { return vceqq_u8(a, ls_splat(byte)); }
LS_INLINE ls_vector ls_outside(ls_vector a, int low, int high) {
    return vcgtq_u8(vsubq_u8(a, ls_splat(low)), ls_splat(high - low));
}
/* NEON has no movemask; a narrowing shift leaves four bits for each lane. */
LS_INLINE uint64_t ls_bits(ls_vector lanes) {
    return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(lanes), 4)), 0);
}
LS_INLINE int ls_sum(ls_vector a) { return vaddlvq_u8(a); }

#else
#define LS_VECTOR 0
#endif

#if LS_VECTOR
/* One comparison does for two bytes that differ in one bit, as `<` and `>` do. */
LS_INLINE ls_vector ls_either(ls_vector lanes, int a, int b) {
    int differing = a ^ b;
    if (LS_IS_CONSTANT(differing) && !(differing & (differing - 1))) return ls_equal(ls_or(lanes, ls_splat(differing)), a | b);
    return ls_or(ls_equal(lanes, a), ls_equal(lanes, b));
}

/* The first lane that is set in `bits`, which is not zero. */
LS_INLINE int ls_first_lane(uint64_t bits) {
#if defined(_MSC_VER)
    unsigned long index;
    _BitScanForward64(&index, bits);
    return (int)index / LS_BITS_PER_LANE;
#else
    return __builtin_ctzll(bits) / LS_BITS_PER_LANE;
#endif
}

LS_INLINE int ls_last_lane(uint64_t bits) {
#if defined(_MSC_VER)
    unsigned long index;
    _BitScanReverse64(&index, bits);
    return (int)index / LS_BITS_PER_LANE;
#else
    return (63 - __builtin_clzll(bits)) / LS_BITS_PER_LANE;
#endif
}
#endif

#endif
