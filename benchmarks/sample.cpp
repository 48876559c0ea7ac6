// Ordinary C++ that pulls in much of the standard library, so that its IR is large and typical.
#include <algorithm>
#include <deque>
#include <iostream>
#include <map>
#include <random>
#include <regex>
#include <sstream>
#include <unordered_map>

template <typename Count> std::map<std::string, Count> count_words(std::istream &in, const std::regex &word) {
  std::unordered_map<std::string, Count> counts;
  for (std::string line; std::getline(in, line);)
    for (std::sregex_iterator at(line.begin(), line.end(), word), end; at != end; ++at)
      ++counts[at->str()];
  return {counts.begin(), counts.end()};
}

template <typename Count> std::string sample(const std::map<std::string, Count> &counts, unsigned size) {
  std::deque<std::pair<std::string, Count>> rows(counts.begin(), counts.end());
  std::shuffle(rows.begin(), rows.end(), std::mt19937(size));
  rows.resize(std::min<std::size_t>(size, rows.size()));
  std::stable_sort(rows.begin(), rows.end(), [](auto &a, auto &b) { return a.second > b.second; });
  std::ostringstream out;
  for (auto &[word, count] : rows)
    out << std::regex_replace(word, std::regex("[aeiou]"), "_") << ' ' << count << '\n';
  return out.str();
}

int main(int argc, char **argv) {
  std::regex word(argc > 1 ? argv[1] : "\\w+");
  std::cout << sample(count_words<int>(std::cin, word), 10) << sample(count_words<double>(std::cin, word), 20);
}
