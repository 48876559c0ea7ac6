// clang++ -g -O2 -S -emit-llvm examples/allocations.cpp && irls allocations allocations.ll
#include <vector>

int commonest_digit(const char *text) {
  std::vector<int> counts(10);
  for (; *text; text++)
    if (*text >= '0' && *text <= '9') counts[*text - '0']++;
  int best = 0;
  for (int digit = 1; digit < 10; digit++)
    if (counts[digit] > counts[best]) best = digit;
  return best;
}

long checksum(int count) {
  std::vector<long> squares;
  for (long i = 0; i < count; i++) squares.push_back(i * i);
  long sum = 0;
  for (long square : squares) sum = sum * 31 + square;
  return sum;
}

int *boxed(int value) {
  int *box = new int(value);
  return box;
}
