/* Gives each kind of pass something to do: module, SCC, function and loop. */
void *malloc(unsigned long);
void free(void *);
void report(int);

static int limit = 64;
int total;

static int square(int x) { return x * x; }

__attribute__((noinline)) static int weigh(const int *p, int unused) { return *p * 3 + limit; }

static int odd(unsigned n);
static int even(unsigned n) { return n ? odd(n - 1) : 1; }
static int odd(unsigned n) { return n ? even(n - 1) : 0; }

void overwrite(int *p, int *q) {
  *p = 41;
  *q = 7;
  *p = 42;
}

int sum(const int *values, int n, int k) {
  int result = 0;
  for (int i = 0; i < n; i++)
    result += values[i] * square(k) + weigh(&k, i);
  return result;
}

void clear(char *restrict rows, int n, int flag) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 4; j++)
      rows[4 * i + j] = 0;
  for (int i = 0; i < n; i++) {
    if (flag)
      report(i);
    total += i;
  }
}

int idle(int n) {
  int *cell = malloc(sizeof *cell);
  *cell = n;
  for (int i = 0; i < 100; i++)
    ;
  switch (*cell) {
  case 1: report(10); break;
  case 5: report(even(n)); break;
  }
  free(cell);
  return n;
}
