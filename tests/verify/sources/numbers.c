typedef float four __attribute__((vector_size(16)));
typedef int four_ints __attribute__((vector_size(16)));
struct pair { char *name; double weight; unsigned flag : 3; _BitInt(37) count; };

void *malloc(__SIZE_TYPE__);
void free(void *);
int printf(const char *, ...);

__asm__(".globl marker\nmarker:");
const float limits[] = {0.1f, 1e-45f, __builtin_inff(), -__builtin_inff(), __builtin_nanf("5"), __builtin_nansf("")};
long double third = 1.0L / 3;
_Float16 tenth = 0.1;
_Thread_local _Complex double turn = 1.5 + 0.1i;

static double mean(const int *values, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += values[i] * 0.3;
  return sum / count;
}

__attribute__((flatten, aligned(64))) double spread(int count) {
  int *values = malloc(16 * sizeof *values);
  for (int i = 0; i < 16; i++) values[i] = i * count;
  double result = mean(values, 16);
  free(values);
  return result;
}

four scaled(four_ints v) { return __builtin_convertvector(v, four) * 0.7f; }
float bump(_Atomic float *total) { return *total += 0.1f; }
void copy(char **to, char **from) { __builtin_memcpy(to, from, sizeof *to); }
struct pair heavier(struct pair p) { p.weight *= third; p.flag++; p.count--; return p; }

int first(int count, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, count);
  char line[count];
  line[0] = __builtin_va_arg(list, int);
  __builtin_va_end(list);
  return printf("%s %f\n", line, limits[count]);
}
