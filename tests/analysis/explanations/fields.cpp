// `// FIELDS f: a b` wants these names of the source, in this order, on the way of the first parameter of `f`.
struct Empty {};
struct Buffer : Empty {
  static const long none = -1;
  char *first;
  char *data;
  char *spare[4];
  Buffer *next;
};
struct Registry { long count; void *last; } registry;

#define CALLED static __attribute__((noinline))
CALLED void attach(Buffer *b, char *d) { b->data = d; }
CALLED void publish(Buffer *b) { registry.last = b->next->data; }
CALLED char *data_of(const Buffer &b) { return b.data; }
CALLED void publish_spare(Buffer &b) { registry.last = b.spare[2]; }

extern "C" {
// FIELDS linked: y.data x.next b->next b->next->data registry.last
void linked(char *p) {
  Buffer x, y;
  attach(&y, p);
  x.next = &y;
  publish(&x);
}

// FIELDS fetched: x.data registry.last
void fetched(char *p) {
  Buffer x;
  attach(&x, p);
  registry.last = data_of(x);
}

// FIELDS indexed: x.spare[…] b.spare[2] registry.last
void indexed(char *p, int i) {
  Buffer x;
  x.spare[i] = p;
  publish_spare(x);
}

// FIELDS element: all[…].data
void element(char *p, Buffer *all, int i) { all[i].data = p; }

// FIELDS slot: b->spare[…]
void slot(char *p, Buffer *b, int i) { b->spare[i] = p; }

// FIELDS neighbour: all[1].next
void neighbour(Buffer *p, Buffer *all) { all[1].next = p; }

// FIELDS at_the_start: b->first
void at_the_start(char *p, Buffer *b) { b->first = p; }

// FIELDS handed: *out
void handed(char *p, char **out) { *out = p; }
}
