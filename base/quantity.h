#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace usher {

class Value;

// An amount of a resource in thousandths, never below zero. Arithmetic saturates at unlimited().
class Quantity {
 public:
  constexpr Quantity() = default;
  static Quantity units(std::int64_t count);
  static Quantity unlimited();
  // Kubernetes' notation: 500m, 1.5Gi, 2e3. Nothing for other text, or a negative amount.
  static std::optional<Quantity> parse(std::string_view text);

  bool is_zero() const { return milli_ == 0; }
  double approximate() const { return static_cast<double>(milli_) / 1000; }
  Quantity whole_units() const;  // rounded up
  // How many times `part` fits into this.
  std::int64_t holds(Quantity part) const;
  // 64, 1500m, 200Gi
  std::string text() const;

  Quantity operator+(Quantity other) const;
  Quantity operator-(Quantity other) const;
  Quantity operator*(std::int64_t factor) const;
  auto operator<=>(const Quantity&) const = default;

 private:
  // 10,000 pods of 1816Gi pass 64 bits.
  __extension__ using Milli = __int128;
  constexpr explicit Quantity(Milli milli) : milli_(milli) {}

  Milli milli_ = 0;
};

struct Resource {
  std::string name;
  Quantity amount;
  bool operator==(const Resource&) const = default;
};

// A few named amounts, in the order in which they came.
using Resources = std::vector<Resource>;

// Zero for a resource that is not there.
Quantity amount_of(const Resources& resources, std::string_view name);
// Null for a resource that is not there.
const Quantity* find_amount(const Resources& resources, std::string_view name);

// What becomes of a resource that is in both lists.
enum class Merge { kAdd, kLarger, kSmaller, kKeep, kReplace };
// Real pods name a handful of resources. Past 64 the rest is left out, which keeps the work linear.
void merge(Resources& resources, std::string_view name, Quantity amount, Merge how);
void merge(Resources& resources, const Resources& more, Merge how);
Resources times(Resources resources, std::int64_t factor);

// From a map such as `requests` or `allocatable`; entries that are no quantity are left out.
Resources read_resources(const Value& map);

}  // namespace usher
