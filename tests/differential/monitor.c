/* Checks a running program against what irls says of it, and for undefined behaviour. watch.py inserts the calls.
 *
 * Heap objects and stack slots lie in one arena, in order of birth. Each has just the alignment that it asked for, and
 * no address is used twice, so a late access always shows.
 *
 * A pointer parameter gets a tag in its top 16 bits, which names the tag that it had before. The tag goes wherever the
 * bits go, through integers and byte copies too, so each access knows all the parameters that it is based on. A result
 * that is said to be noalias gets a tag as well, which each later access to its object must have.
 *
 * An object that is said to be local must be freed, or out of reach of all that lives on, when its frame ends.
 *
 * A value whose bytes are all GARBAGE is undefined: new memory holds these, and watch.py puts them for undef and poison.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* watch.py has the same numbers. */
enum { READ = 1, WRITE = 2, FREE = 4, ADDRESS = 8, KEEP = 16, RETURN = 32, UNWIND = 64, EXIT = 128, RECURSE = 256 };
enum { PLAIN, TAIL, GUARANTEED_TAIL };
enum { VIOLATION = 97, GARBAGE = 0xa5, MOST_COPIES = 8, MOST_ALIGN = 4096, TAG_SHIFT = 48, TAGS = 1 << 16 };

typedef struct {
  const char *function;
  int may, argument_memory, other_memory, ended, calling;
  long caller, first_object, locals;
  const char *claim; /* The running call, if what it hands back is said to be local. */
  long first_claimed;
} Frame;

typedef struct {
  char *start;
  long size, frame; /* The frame whose slot it is, or to which it is said to be local. */
  const char *name;
  int slot, freed, written, frozen, sole_tag;
  int jump_buffer; /* It holds whatever was in the registers, which no program reads as a pointer. */
  long search; /* The last one that reached it. */
} Object;

typedef struct {
  long frame;
  int parent, position, may; /* For a result `frame` is 0, which never ends, and `position` is the frame. */
} Tag;

static Frame frames[1 << 20];
static Object objects[1 << 20], globals[1 << 12];
static Tag tags[TAGS];
static long top, frame_count = 1, object_count, global_count, tag_count = 1, search;

static void require(int holds, long frame, const char *format, ...) {
  if (holds) return;
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s: ", frames[frame].function);
  vfprintf(stderr, format, arguments);
  _Exit(VIOLATION);
}

static int tag_of(const void *pointer) { return (uintptr_t)pointer >> TAG_SHIFT; }
char *watch_bare(const void *pointer) { return (char *)((uintptr_t)pointer & ((1ul << TAG_SHIFT) - 1)); }
static char *tagged(const void *pointer, long tag) { return (char *)((uintptr_t)watch_bare(pointer) | tag << TAG_SHIFT); }

static int is_undefined(const void *pointer) { return (uintptr_t)pointer == ~0ul / 0xff * GARBAGE; }

static int has_tag(const void *pointer, int wanted) {
  int tag = tag_of(pointer);
  while (tag && tag != wanted) tag = tags[tag].parent;
  return tag == wanted;
}

static int tag_in(const void *pointer, long frame) {
  int tag = tag_of(pointer);
  while (tag && tags[tag].frame != frame) tag = tags[tag].parent;
  return tag;
}

/* Frames */

static void end(long frame, void *result);

/* Code of `frame` runs, so all that it called has ended: by a return, an exception or a longjmp. */
static void resume(long frame) {
  for (; top > frame; top = frames[top].caller) end(top, 0);
  frames[top].calling = PLAIN;
}

long watch_enter(const char *function, int may, int argument_memory, int other_memory) {
  for (long frame = top; frame; frame = frames[frame].caller)
    require(frames[frame].function != function || may & RECURSE, frame, "recurses, against norecurse");
  if (tag_count > TAGS - 64) argument_memory = other_memory = READ | WRITE;
  frames[frame_count] = (Frame){function, may, argument_memory, other_memory, 0, PLAIN, top, object_count};
  return top = frame_count++;
}

void *watch_parameter(void *pointer, int position, int may) {
  if (!pointer || is_undefined(pointer) || tag_count == TAGS) return pointer;
  tags[tag_count] = (Tag){top, tag_of(pointer), position, may};
  return tagged(pointer, tag_count++);
}

void watch_call(long frame, int how) {
  resume(frame);
  frames[frame].calling = how, frames[frame].claim = 0;
}

void *watch_return(long frame, void *result) {
  int tag = is_undefined(result) ? 0 : tag_in(result, frame);
  resume(frame);
  end(frame, result);
  top = frames[frame].caller;
  return tag && tags[tag].may & RETURN ? tagged(result, tags[tag].parent) : result;
}

void watch_land(long frame) {
  for (long left = top; left > frame; left = frames[left].caller)
    require(frames[left].may & UNWIND, left, "unwinds, against nounwind");
  resume(frame);
}

/* Objects */

static Object *create(long size, long align) {
  static char *next;
  if (!next) next = mmap(0, 1l << 34, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  char *start = (char *)(((uintptr_t)next + 64 + 2 * align) / (2 * align) * (2 * align) + align);
  next = start + size;
  objects[object_count] = (Object){memset(start, GARBAGE, size), size};
  return &objects[object_count++];
}

/* Null for constants, and for the memory of the C and C++ libraries. */
static Object *object_at(const void *pointer) {
  char *address = watch_bare(pointer);
  long low = 0, high = object_count;
  while (high - low > 1) *(objects[(low + high) / 2].start - 32 <= address ? &low : &high) = (low + high) / 2;
  if (high && objects[low].start - 32 <= address && address < objects[low].start + objects[low].size + 32)
    return &objects[low];
  for (Object *global = globals; global < globals + global_count; global++)
    if (global->start <= address && address < global->start + global->size) return global;
  return 0;
}

static int is_older(Object *object, long frame) {
  return (globals <= object && object < globals + global_count) || object - objects < frames[frame].first_object;
}

void watch_global(char *start, long size) { globals[global_count++] = (Object){start, size}; }

void *watch_slot(long frame, const char *name, long size, long align, int promoted) {
  resume(frame);
  if (promoted) {
    int copies = 1;
    for (Object *other = objects; other < objects + object_count; other++)
      copies += other->name == name && !frames[other->frame].ended && frames[other->frame].calling != GUARANTEED_TAIL;
    require(copies <= MOST_COPIES, frame, "the stack grows with copies of %s", name);
    require(align <= MOST_ALIGN, frame, "aligning %s takes %ld bytes of stack", name, align);
  }
  Object *object = create(size, align);
  object->frame = frame, object->name = name, object->slot = 1;
  return object->start;
}

static void reach(Object *object) {
  if (!object || object->search == search || object->freed || (object->slot && frames[object->frame].ended)) return;
  object->search = search;
  if (object->jump_buffer) return;
  for (char *at = object->start, *held; at + sizeof held <= object->start + object->size; at += sizeof held) {
    memcpy(&held, at, sizeof held);
    if (held && !is_undefined(held)) reach(object_at(held));
  }
}

static void search_from_globals(void) {
  search++;
  for (Object *global = globals; global < globals + global_count; global++) reach(global);
}

void watch_claim(long frame, const char *name) { frames[frame].claim = name, frames[frame].first_claimed = object_count; }

/* The claim is of the call's result, and of its other new objects but for those that it has put in a global. */
void watch_local(long frame, void *result) {
  if (!frames[frame].claim) return;
  resume(frame);
  search_from_globals();
  for (Object *new = objects + frames[frame].first_claimed; new < objects + object_count; new++)
    if (!new->frame && (new->search != search || new == object_at(result)))
      new->frame = frame, new->name = frames[frame].claim, frames[frame].locals++;
  frames[frame].claim = 0;
}

static void end(long frame, void *result) {
  frames[frame].ended = 1;
  if (!frames[frame].locals) return;
  Object *first = objects + frames[frame].first_object;
  search_from_globals();
  reach(object_at(result));
  for (Object *older = objects; older < first; older++) reach(older);
  for (Object *own = first; own < objects + object_count; own++)
    require(own->frame != frame || own->search != search, frame, "%s outlives the call, though local", own->name);
}

void *watch_noalias(long frame, void *result) {
  Object *object = object_at(result);
  if (!object || object->freed || tag_count == TAGS) return result;
  require(!is_older(object, frame), frame, "returns an older object, against noalias");
  tags[object->sole_tag = tag_count++] = (Tag){0, tag_of(result), frame, ~0};
  return tagged(result, object->sole_tag);
}

void watch_lifetime(void *pointer) {
  Object *object = object_at(pointer);
  memset(object->start, GARBAGE, object->size);
}

/* Accesses */

static const char *verb(int how) { return how & FREE ? "frees" : how & WRITE ? "writes" : "reads"; }

static void check_object(Object *object, char *address, long size, int how) {
  Frame *owner = &frames[object->frame];
  require(!object->freed, top, "%s a freed object", verb(how));
  require(!owner->ended, object->frame, "%s is used after the return, though %s", object->name,
          object->slot ? "on the stack" : "local");
  require(!object->slot || owner->calling == PLAIN, object->frame, "a tail call uses the slot %s", object->name);
  require(object->start <= address && address + size <= object->start + object->size, top, "%s out of bounds", verb(how));
  require(!(object->frozen && how & WRITE), top, "writes an invariant object");
  object->written |= how & WRITE;
}

static char *use(const void *pointer, long size, int how) {
  if (!size) return watch_bare(pointer);
  require(pointer != 0, top, "%s null", verb(how));
  for (Tag *tag = &tags[tag_of(pointer)]; tag != tags; tag = &tags[tag->parent])
    if (frames[tag->frame].ended)
      require(tag->may & KEEP, tag->frame, "parameter %d is used after the return, against captures", tag->position);
    else
      require(!(how & ~tag->may), tag->frame, "%s through parameter %d", verb(how & ~tag->may), tag->position);
  Object *object = object_at(pointer);
  if (!object) return watch_bare(pointer);
  check_object(object, watch_bare(pointer), size, how);
  require(has_tag(pointer, object->sole_tag), tags[object->sole_tag].position,
          "the result is reached in another way, against noalias");
  for (long frame = top; frame && is_older(object, frame); frame = frames[frame].caller) {
    int may = tag_in(pointer, frame) ? frames[frame].argument_memory : frames[frame].other_memory;
    require(!(how & (READ | WRITE) & ~may), frame, "%s memory, against memory(...)", verb(how & ~may));
    require(!(how & FREE & ~frames[frame].may), frame, "frees an older object, against nofree");
  }
  return watch_bare(pointer);
}

void watch_defined(long frame, unsigned number) {
  require(number != ~0u / 0xff * GARBAGE, frame, "a number is undefined, against noundef");
}

void watch_promise(long frame, void *pointer, long align, int nonnull, int noundef, long dereferenceable) {
  if (is_undefined(pointer)) return require(!noundef && !dereferenceable, frame, "a pointer is undefined, against noundef");
  require((uintptr_t)pointer % align == 0, frame, "a pointer is not aligned to %ld", align);
  require(pointer || !(nonnull || dereferenceable), frame, "a pointer is null, against a promise");
  Object *object = dereferenceable ? object_at(pointer) : 0;
  if (!object) return;
  long offset = watch_bare(pointer) - object->start;
  int alive = !object->freed && !(object->slot && frames[object->frame].ended);
  require(alive && offset >= 0 && offset + dereferenceable <= object->size, frame, "%ld bytes are not dereferenceable",
          dereferenceable);
}

void *watch_access(long frame, void *pointer, long size, long align, int how) {
  resume(frame);
  watch_promise(frame, pointer, align, 0, 1, 0);
  return use(pointer, size, how);
}

/* The object never changes from now on. With `ever`, it has never changed. */
void watch_invariant(void *pointer, int ever) {
  Object *object = object_at(pointer);
  if (!object) return;
  require(!(ever && object->written), top, "an invariant load reads an object that has changed");
  object->frozen = 1;
}

/* Two pointers that are based on the same parameter tell nothing of its address. */
void *watch_compare(long frame, void *pointer, void *other) {
  resume(frame);
  for (Tag *tag = &tags[tag_of(pointer)]; other && tag != tags; tag = &tags[tag->parent])
    require(frames[tag->frame].ended || tag->may & ADDRESS || tag_in(other, tag->frame) == tag - tags, tag->frame,
            "compares parameter %d, against captures", tag->position);
  return watch_bare(pointer);
}

/* The C library: each `library_NAME` takes the place of `NAME`. */

static char *text(const char *pointer, size_t most) {
  size_t length = strnlen(watch_bare(pointer), most);
  return use(pointer, length + (length < most), READ);
}

void *library_malloc(long size) { return size >> 32 ? 0 : create(size, 16)->start; }
void *library_aligned_alloc(long align, long size) { return create(size, align)->start; }
void *library_calloc(long count, long size) { return memset(library_malloc(count * size), 0, count * size); }
char *library_strdup(char *from) { return strcpy(library_malloc(strlen(text(from, -1)) + 1), watch_bare(from)); }
long library_strlen(char *pointer) { return strlen(text(pointer, -1)); }
int library_strcmp(char *one, char *other) { return strcmp(text(one, -1), text(other, -1)); }

void library_longjmp(void *buffer, int value) {
  object_at(buffer)->jump_buffer = 1;
  longjmp((void *)use(buffer, 1, READ), value);
}

void library_free(void *pointer) {
  if (!pointer) return;
  Object *object = object_at(pointer);
  require(object && !object->slot && object->start == watch_bare(pointer), top, "frees what is not a heap object");
  use(pointer, 1, FREE);
  object->freed = 1;
}

void *library_realloc(void *old, long size) {
  long kept = !old ? 0 : object_at(old)->size < size ? object_at(old)->size : size;
  void *new = memcpy(library_malloc(size), use(old, kept, READ), kept);
  if (old) object_at(new)->frame = object_at(old)->frame, object_at(new)->name = object_at(old)->name;
  library_free(old);
  return new;
}

void *library_memmove(void *to, void *from, long size) {
  memmove(use(to, size, WRITE), use(from, size, READ), size);
  return to;
}

void library_memset(void *to, char byte, long size) { memset(use(to, size, WRITE), byte, size); }

char *library_strchr(char *pointer, int byte) {
  char *found = strchr(text(pointer, -1), byte);
  return found ? tagged(found, tag_of(pointer)) : 0;
}

long library_strtol(char *pointer, char **end, int base) {
  char *stop;
  long value = strtol(text(pointer, -1), &stop, base);
  if (end) *(char **)use(end, sizeof *end, WRITE) = tagged(stop, tag_of(pointer));
  return value;
}

void library_qsort(char *base, long count, long size, int compare(void *, void *)) {
  char spare[size];
  for (long sorted = 1; sorted < count; sorted++)
    for (char *at = base + sorted * size; at > base; at -= size) {
      if (((typeof(compare))watch_bare(compare))(at - size, at) <= 0) break;
      library_memmove(spare, at, size), library_memmove(at, at - size, size), library_memmove(at - size, spare, size);
    }
}

/* On x86-64 the first integers and pointers of a variadic call come in the registers of fixed ones. */
int library_printf(char *format, char *a, char *b, char *c, char *d, char *e) {
  char *arguments[] = {a, b, c, d, e}, **next = arguments;
  for (char *at = format = text(format, -1); (at = strchr(at, '%')); next++) {
    size_t most = at[1] == '.' ? atoi(at + 2) : -1;
    at += strcspn(at, "dnsuxX");
    if (*at == 's') *next = text(*next, most);
    if (*at == 'n') *next = use(*next, sizeof(int), WRITE);
  }
  return printf(format, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4]);
}

int library_snprintf(char *to, long size, char *format, void *pointer) {
  return snprintf(use(to, size, WRITE), size, text(format, -1), pointer);
}

long library_strtoul(char *pointer, char **end, int base) { return strtoul(text(pointer, -1), end, base); }

void library_exit(int status) {
  for (long frame = top; frame; frame = frames[frame].caller)
    require(frames[frame].may & EXIT, frame, "ends the program, against willreturn");
  exit(status);
}
