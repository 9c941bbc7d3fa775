#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

#include "cel/val.h"

namespace usher::cel {

// One look into a JSON tree.
struct Read {
  const Value* node = nullptr;
  // If this is set, `node` is a map that lacks this key.
  std::string_view missing_key;
};

// The memory and the budget of some runs of programs, on one thread. Their results live as long as it does.
class Evaluation {
 public:
  // A step is about one operator, one item or sixteen bytes.
  static constexpr std::int64_t kSteps = 1'000'000;

  explicit Evaluation(std::int64_t steps = kSteps) : steps_left_(steps) {}

  // False once the budget is gone. Every result from then on is unknown.
  bool spend(std::size_t steps) {
    steps_left_ -= static_cast<std::int64_t>(steps);
    return steps_left_ >= 0;
  }
  bool spend_on_bytes(std::size_t bytes) { return spend(bytes / 16); }
  void renew(std::int64_t steps) { steps_left_ = steps; }
  std::int64_t steps_left() const { return steps_left_; }
  bool is_exhausted() const { return steps_left_ < 0; }

  // Counts levels of recursion while it lives. Too many use up the budget, and so spare the stack.
  class Nesting {
   public:
    Nesting(Evaluation& evaluation, int levels) : evaluation_(evaluation), levels_(levels) {
      evaluation_.depth_ += levels_;
      if (evaluation_.depth_ > kDeepest) evaluation_.steps_left_ = -1;
    }
    Nesting(const Nesting&) = delete;
    ~Nesting() { evaluation_.depth_ -= levels_; }

   private:
    static constexpr int kDeepest = 1000;
    Evaluation& evaluation_;
    int levels_;
  };

  // No destructor is ever run for these.
  template <class T>
  std::span<T> allocate(std::size_t count) {
    spend_on_bytes(count * sizeof(T));
    T* first = static_cast<T*>(memory_.allocate(count * sizeof(T) + 1, alignof(T)));
    std::uninitialized_default_construct_n(first, count);
    return {first, count};
  }
  template <class T>
  T& make(const T& value) {
    return *std::construct_at(static_cast<T*>(memory_.allocate(sizeof(T), alignof(T))), value);
  }
  std::string_view keep(std::string_view text);
  Val string(std::string_view text) { return Val::string(keep(text)); }
  Val error(std::string_view message) { return Val::error(keep(message)); }
  Val list(std::span<const Val> items);
  Val some(Val value) { return Val::pointing(Kind::kOptional, &make(value)); }

  std::span<const Val> items(Val list);
  std::span<const Entry> entries(Val map);
  // What a map or list has under `key`: Val() if nothing.
  Val find(Val container, Val key);
  Val find_member(const Value& map, std::string_view key) {
    const Value& member = map[key];
    spend(map.size() / 8);
    if (trace != nullptr) note(map, member, key);
    if (&member != &Value::absent()) return value_of(member);
    return !map.text().empty() && may_have(map, key) ? Val::unknown() : Val();
  }
  // The same map, but without an answer for the keys that it lacks.
  Val without_fallback(Val map) {
    return map.form() == Val::Form::kWithFallback && !map.is_incomplete() ? Val::map(entries(map)) : map;
  }

  // In a JSON map with one of these names, a number reads as a string.
  std::span<const std::string_view> maps_of_strings;

  // If this is set, it gains the reads that decide each result: of `a && b`, only those of the side that is false.
  std::vector<Read>* trace = nullptr;

 private:
  static bool may_have(const Value& map, std::string_view key);
  Val value_of(const Value& member) const {
    const bool is_string = member.type() == Type::kNumber && contains(maps_of_strings, member.parent()->key());
    return is_string ? Val::string(member.text()) : Val::json(member);
  }
  void note(const Value& container, const Value& found, std::string_view key);
  Val find_item(Val list, Val key);

  std::int64_t steps_left_;
  int depth_ = 0;
  std::array<std::byte, 2048> first_block_;
  std::pmr::monotonic_buffer_resource memory_{first_block_.data(), first_block_.size()};
};

}  // namespace usher::cel
