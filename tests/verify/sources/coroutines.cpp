// As much of <coroutine> as the compiler asks for, so that every target works without its library.
namespace std {
template <class Result, class...> struct coroutine_traits { using promise_type = Result::promise_type; };
template <class Promise = void> struct coroutine_handle {
  void *frame;
  static coroutine_handle from_address(void *frame) noexcept { return {frame}; }
  operator coroutine_handle<>() const noexcept { return {frame}; }
};
}

struct Pause {
  bool await_ready() noexcept { return false; }
  void await_suspend(std::coroutine_handle<>) noexcept {}
  void await_resume() noexcept {}
};

struct Series {
  struct promise_type {
    float value;
    Series get_return_object() { return {__builtin_coro_promise(this, alignof(promise_type), true)}; }
    Pause initial_suspend() { return {}; }
    Pause final_suspend() noexcept { return {}; }
    Pause yield_value(float next) { value = next; return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  void *frame;
  ~Series() { __builtin_coro_destroy(frame); }
};

struct Source {
  virtual ~Source();
  virtual float next(float previous) = 0;
};
Source::~Source() = default;

Series series(Source &source, int count) {
  for (float value = 0.1f; count--; value = source.next(value)) co_yield value;
}

bool is_short(Source &source) try {
  Series made = series(source, 3);
  __builtin_coro_resume(made.frame);
  return __builtin_coro_done(made.frame);
} catch (int) {
  return false;
}
