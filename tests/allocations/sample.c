#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct point { int x, y; };
struct buffer { char *data; size_t size; };
struct node { struct node *next; int value; };
struct node *head;
void draw(struct point *);
void keep(void *);

static void *xmalloc(size_t size) {
  void *block = malloc(size);  // => block any
  if (!block) abort();
  return block;
}

int small(int n) {
  char *text = malloc(32);  // => text stack 32
  snprintf(text, 32, "%d", n);
  int length = strlen(text);
  free(text);
  return length;
}

int large(int n) {
  char *page = calloc(4096, 1);  // => page local 4096
  snprintf(page, 4096, "%d", n);
  int length = strlen(page);
  free(page);
  return length;
}

int each_turn(int count, size_t width) {
  int total = 0;
  for (int i = 0; i < count; i++) {
    char *row = malloc(width);  // => row local loop
    snprintf(row, width, "%d", i);
    total += strlen(row);
    free(row);
  }
  return total;
}

int copy(const char *name) {
  char *lower = strdup(name);  // => lower local
  lower[0] |= 32;
  int n = atoi(lower);
  free(lower);
  return n;
}

struct point *make_point(int x) {
  struct point *made = malloc(sizeof *made);  // => made kept 8
  made->x = made->y = x;
  return made;
}

int use_point(int x) {
  struct point *p = make_point(x);  // => p local 8 O0
  printf("%d\n", p->x);
  free(p);
  return 0;
}

void push(int value) {
  struct node *first = xmalloc(sizeof *first);  // => first kept 16 O0
  first->next = head;
  first->value = value;
  head = first;
}

void grow(struct buffer *b) {
  b->data = realloc(b->data, b->size *= 2);  // => b->data kept
}

void hidden(void) {
  struct point *shown = malloc(sizeof *shown);  // => shown kept 8
  draw(shown);
}

int wrapped(int n) {
  char *digits = xmalloc(24);  // => digits local 24 O0
  snprintf(digits, 24, "%d", n);
  n = strlen(digits);
  free(digits);
  return n;
}

void unrolled(void) {
  for (int i = 0; i < 3; i++)
    keep(malloc(8));  // => - kept 8
}

int **grid(int n) {
  int **rows = malloc(n * sizeof *rows);  // => rows kept
  for (int i = 0; i < n; i++)
    rows[i] = malloc(n * sizeof **rows);  // => rows[…] kept loop
  return rows;
}

void look(struct point *__attribute__((noescape)) seen);

void advised(void) {
  struct point *lent = calloc(1, sizeof *lent);  // => lent local 8
  look(lent);
}

struct text { size_t length; char *bytes; size_t room; };

__attribute__((noinline)) void open_text(struct text *text) {
  text->bytes = malloc(text->room = 64);  // => text->bytes kept 64
}

size_t second_field(void) {
  struct text note;
  open_text(&note);  // => note local 64
  free(note.bytes);
  return note.room;
}
