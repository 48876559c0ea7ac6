"""The memory model: which objects each pointer of a function may point into, and all that happens to them.

It keeps two invariants.

1. A pointer that the model has lost points into the *world*, and every object that it may really point into is marked
   *escaped*. So an object that has not escaped is reached only by the pointers that the model shows.
2. Whatever a run of the function does to an object, in its own body or in a callee, is an *event* on that object at
   one of the function's own instructions. Escaped objects, and those from outside, also share the events of the world.

**Objects** are allocas, allocations, globals, what a parameter points to, and what a pointer loaded from such an
outside object points to. A **place** is an object and an offset with a stride. Objects have **cells**, which hold
places. Every instruction is lowered to five operations on sets of places: flow, load, store, escape, and "these bytes
are plain data". They are solved together, whatever their order. What callers can see of the result is the function's
**transfer**, which has no instructions in it, and which a call replays on the caller's objects.

    define void @publish_second(ptr %pair) {      P, the object of %pair
      %at = getelementptr i8, ptr %pair, i64 8    %at is P+8
      %x = load ptr, ptr %at                      %x is L, a new outside object: whatever P+8 holds
      store ptr %x, ptr @sink                     L escapes.  The transfer: "what P+8 holds escapes"
    }
    define void @f(ptr %p, ptr %q) {
      %s = alloca [2 x ptr]                       S
      store ptr %p, ptr %s                        the cell S+0 holds the object of %p
      %second = getelementptr i8, ptr %s, i64 8
      store ptr %q, ptr %second                   the cell S+8 holds the object of %q
      call void @publish_second(ptr %s)           P is S, so L is what S+8 holds: %q escapes here, and %p does not
    }

Two outside objects may be one. The model does not guess: it keeps every load and store on them in the transfer, and the
caller that knows the objects finds out. A call through a pointer from outside stays in the transfer in the same way.

It gives up order: a cell holds all that is ever stored in it. `places` wins that back for allocas that are only loaded
and stored, `ownership` for the question whether an object is surely freed, and `findings/small_buffers` for the first
pointer of a string. It gives up the contents of mutable globals, which belong to the world. And each of its limits ends
in an escape, never in silence.

The models are Go's `escape` package, for bottom-up summaries, and the connection graphs of Choi et al. (OOPSLA 1999).
Unlike in Go, the fields of an object are kept apart, and bytes carry pointers whatever their type.
"""
