#include <stdlib.h>

void *last;
void keep(void *);

static void *make(size_t size) {
  void *block = malloc(size);
  return block;
}

void fill(void) {
  for (int i = 0; i < 2; i++)
    keep(malloc(8));
}

void publish(void) { last = make(4); }

void scratch(void) { free(make(16)); }
