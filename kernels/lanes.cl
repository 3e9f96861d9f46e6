// The `lane` type that rules.cl is written over: one pixel's value, or a CPU register full of them.
// It is the fastest type that holds every gradient and magnitude exactly.

// tan(22.5 degrees) in 32768ths, as OpenCV rounds it.
#define TAN_22 13573

#if IN_ROWS && !SCALAR_LANES

#ifdef __AVX512BW__
#define REGISTER_BYTES 64
#else
#define REGISTER_BYTES 32
#endif
#define VECTOR(count) __attribute__((ext_vector_type(count), aligned(1)))

#if APERTURE < 7 && !NORM_L2
typedef short scalar;
#define LANE_BYTES 2
#else
typedef int scalar;
#define LANE_BYTES 4
#endif
#define LANES (REGISTER_BYTES / LANE_BYTES)
typedef scalar lane VECTOR(LANES);
typedef lane mask;
typedef uchar lane_bytes VECTOR(LANES);
typedef uint lane_uints VECTOR(LANES);

INLINE lane lane_abs(lane v) { return v < (scalar)0 ? -v : v; }
INLINE mask signs_differ(lane a, lane b) { return (a ^ b) < (scalar)0; }

INLINE mask within_22_degrees(lane run, lane rise) {
  // In this form the compiler finds the instruction that multiplies and keeps the high half.
  const lane_uints wide = __builtin_convertvector(run, lane_uints) & 0xffff;
  return rise <= __builtin_convertvector(wide * (2 * TAN_22) >> 16, lane);
}

// One bit for each lane of a mask, the first lane in bit 0.
INLINE uint mask_bits(mask m) {
#if defined(__AVX512BW__) && LANE_BYTES == 2
  return __builtin_ia32_cvtw2mask512(m);
#elif defined(__AVX512BW__)
  return __builtin_ia32_cvtd2mask512(m);
#elif defined(__AVX2__) && LANE_BYTES == 2
  return __builtin_ia32_pmovmskb128(__builtin_ia32_packsswb128(m.lo, m.hi));
#elif defined(__AVX2__)
  return __builtin_ia32_movmskps256(as_float8(m));
#else
  uint bits = 0;
  for (int i = 0; i < LANES; ++i) bits |= (m[i] & 1u) << i;
  return bits;
#endif
}

#elif APERTURE == 3 || (APERTURE == 5 && !NORM_L2)

// GPUs do twice as much in floats as in integers, and every value here is below 2^24.
typedef float scalar;
typedef float lane;
typedef bool mask;

INLINE lane lane_abs(lane v) { return fabs(v); }
INLINE mask signs_differ(lane a, lane b) { return a * b < 0; }
// fma rounds once, so the sign of its result is exact.
INLINE mask within_22_degrees(lane run, lane rise) {
  return fma(run, TAN_22 / 32768.f, -rise) >= 0;
}

#else

typedef int scalar;
typedef int lane;
typedef bool mask;

INLINE lane lane_abs(lane v) { return abs(v); }
INLINE mask signs_differ(lane a, lane b) { return (a ^ b) < 0; }
INLINE mask within_22_degrees(lane run, lane rise) { return rise <= run * TAN_22 >> 15; }

#endif
