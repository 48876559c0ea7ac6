#include <algorithm>
#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <vector>
#include <functional>
#include <unordered_map>

struct Point { int x, y; char label[24]; };
void draw(Point *);
void consume(const std::vector<int> &);

int boxed(int x) {
  auto point = std::make_unique<Point>();  // => point stack 32
  return snprintf(point->label, 24, "%d", x);
}

int raw(int x) {
  Point *p = new Point{x, x};  // => p stack 32
  int n = snprintf(p->label, 24, "%d", x);
  delete p;
  return n;
}

int squares(int n) {
  std::vector<int> values;
  for (int i = 0; i < n; i++)
    values.push_back(i * i);  // => values local loop
  int total = 0;
  for (int v : values) total += v;
  return total;
}

int fixed(int n) {
  std::vector<int> counts(16);  // => counts stack
  for (int i = 0; i < n; i++) counts[i * i % 16]++;
  return counts[n % 16];
}

std::vector<int> make(int n) {
  std::vector<int> result(n);  // => result kept
  return result;
}

size_t greet(const char *name) {
  std::string text = name;  // => text local
  text += ", and welcome";  // => text local
  return text.size();
}

int histogram(const int *data, int n) {
  std::map<int, int> seen;
  for (int i = 0; i < n; i++) seen[data[i]]++;  // => seen local loop
  return seen.size();
}

void passes(int n) {
  std::vector<int> numbers(n);  // => numbers kept
  consume(numbers);
}

struct Stack {
  std::vector<int> items;
  void push(int v);
};
void Stack::push(int v) { items.push_back(v); }  // => this->items kept

std::shared_ptr<Point> share() { return std::make_shared<Point>(); }  // => - kept 48

int twice(int n) {
  auto mine = make(n);  // => mine any O0
  return mine.size();
}
int table(int n) {
  std::unordered_map<int, int> index;
  for (int i = 0; i < n; i++) index[i] = i;  // => index any loop
  return index.size();
}

struct Named {
  std::string name;
};
Named copied(const Named &other) {
  Named twin = other;  // => twin|twin.name kept
  return twin;
}

__attribute__((noinline)) static long apply(const std::function<long(long)> &f) { return f(1) + f(2); }
long closure(long a, long b, long c) {
  std::function<long(long)> line = [a, b, c](long x) { return a * x + b * c; };  // => line any
  return apply(line);
}

size_t mirrored(const char *name) {
  std::string text = name;  // => text local
  std::reverse(text.begin(), text.end());
  return text.find("ab");
}
