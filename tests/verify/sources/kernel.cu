// CUDA and HIP alike, without either one's headers.
struct Range { float low, high; };

__attribute__((constant)) Range range = {0.1f, __builtin_inff()};

__attribute__((device)) float clamped(float x) { return __builtin_fminf(__builtin_fmaxf(x, range.low), range.high); }

__attribute__((global)) void total(const int *values, float *sum, int count) {
  __attribute__((shared)) float tile[32];
  for (int i = 0; i < count; i++) tile[i % 32] += clamped(values[i] * 0.3f);
  __atomic_fetch_add(sum, tile[count % 32], __ATOMIC_RELAXED);
}
