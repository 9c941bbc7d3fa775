#include "base/quantity.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/value.h"

namespace usher {
namespace {

__extension__ using Wide = __int128;

constexpr Wide kUnlimited = Wide{1} << 120;
constexpr std::string_view kPrefixes = "KMGTPE";

Wide saturated_product(Wide left, Wide right) {
  Wide product = 0;
  return __builtin_mul_overflow(left, right, &product) ? kUnlimited : std::min(product, kUnlimited);
}

auto find_resource(auto& resources, std::string_view name) {
  return std::ranges::find_if(resources, [name](const Resource& one) { return one.name == name; });
}

struct Scale {
  std::int64_t tens = 0;
  std::size_t twos = 0;
};

std::optional<Scale> scale_of(std::string_view suffix) {
  if (suffix.empty()) return Scale{};
  if (suffix.size() == 1) {
    const std::size_t place = std::string_view("num kMGTPE").find(suffix[0]);
    if (place == std::string_view::npos || suffix[0] == ' ') return std::nullopt;
    return Scale{.tens = 3 * (static_cast<std::int64_t>(place) - 3)};
  }
  if (const std::size_t place = kPrefixes.find(suffix[0]); place != std::string_view::npos && suffix.substr(1) == "i") {
    return Scale{.twos = 10 * (place + 1)};
  }
  const auto exponent = suffix[0] == 'e' || suffix[0] == 'E' ? parse_integer(suffix.substr(1)) : std::nullopt;
  if (!exponent) return std::nullopt;
  return Scale{.tens = std::clamp<std::int64_t>(*exponent, -1'000'000'000, 1'000'000'000)};
}

}  // namespace

Quantity Quantity::units(std::int64_t count) { return Quantity(Milli{std::max<std::int64_t>(count, 0)} * 1000); }

Quantity Quantity::unlimited() { return Quantity(kUnlimited); }

std::optional<Quantity> Quantity::parse(std::string_view text) {
  constexpr std::int64_t kMostPrecise = 100'000'000'000'000'000;
  if (text.starts_with('+')) text.remove_prefix(1);
  std::int64_t digits = 0;
  std::int64_t tens = 3;
  bool has_digit = false;
  bool in_fraction = false;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (text[0] == '.' && !in_fraction) {
      in_fraction = true;
      continue;
    }
    if (text[0] < '0' || text[0] > '9') break;
    has_digit = true;
    if (digits < kMostPrecise) {
      digits = digits * 10 + (text[0] - '0');
      tens -= in_fraction ? 1 : 0;
    } else {
      tens += in_fraction ? 0 : 1;
    }
  }
  const std::optional<Scale> scale = scale_of(text);
  if (!has_digit || !scale) return std::nullopt;

  Wide milli = Wide{digits} << scale->twos;
  tens += scale->tens;
  // Nearly every amount is a whole number, for which one step does.
  if (tens == 3) return Quantity(saturated_product(milli, 1000));
  for (; tens > 0 && milli > 0 && milli < kUnlimited; --tens) milli = saturated_product(milli, 10);
  for (; tens < 0 && milli > 1; ++tens) milli = (milli + 9) / 10;  // Kubernetes rounds up.
  return Quantity(milli);
}

Quantity Quantity::whole_units() const {
  // Dividing 128 bits is a slow library call.
  if (milli_ <= std::numeric_limits<std::int64_t>::max() && static_cast<std::int64_t>(milli_) % 1000 == 0) return *this;
  return Quantity(std::min((milli_ + 999) / 1000 * 1000, kUnlimited));
}

std::int64_t Quantity::holds(Quantity part) const {
  constexpr std::int64_t kMost = std::numeric_limits<std::int64_t>::max();
  if (part.is_zero()) return kMost;
  if (milli_ <= kMost && part.milli_ <= kMost)
    return static_cast<std::int64_t>(milli_) / static_cast<std::int64_t>(part.milli_);
  return static_cast<std::int64_t>(std::min<Milli>(milli_ / part.milli_, kMost));
}

std::string Quantity::text() const {
  constexpr Wide kSmallestScaled = Wide{1} << 20;  // 1024 GPUs are not "1Ki"
  if (milli_ >= kUnlimited) return "unlimited";
  if (milli_ % 1000 != 0) return fmt::format("{}m", milli_);
  const Wide whole = milli_ / 1000;
  if (whole < kSmallestScaled) return fmt::format("{}", whole);
  for (std::size_t power = kPrefixes.size(); power > 0; --power) {
    Wide decimal = 1;
    for (std::size_t i = 0; i < power; ++i) decimal *= 1000;
    const Wide binary = Wide{1} << (10 * power);
    if (whole % binary == 0) return fmt::format("{}{}i", whole / binary, kPrefixes[power - 1]);
    if (power > 1 && whole % decimal == 0) return fmt::format("{}{}", whole / decimal, kPrefixes[power - 1]);
  }
  return fmt::format("{}", whole);
}

Quantity Quantity::operator+(Quantity other) const { return Quantity(std::min(milli_ + other.milli_, kUnlimited)); }

Quantity Quantity::operator-(Quantity other) const {
  if (milli_ >= kUnlimited && other.milli_ < kUnlimited) return *this;
  return Quantity(std::max<Milli>(milli_ - other.milli_, 0));
}

Quantity Quantity::operator*(std::int64_t factor) const {
  return Quantity(saturated_product(milli_, std::max<std::int64_t>(factor, 0)));
}

Quantity amount_of(const Resources& resources, std::string_view name) {
  const auto found = find_resource(resources, name);
  return found == resources.end() ? Quantity() : found->amount;
}

Resources read_resources(const Value& map) {
  Resources resources;
  resources.reserve(map.size());
  for (const Value& entry : map.members()) {
    if (const auto amount = Quantity::parse(entry.text())) resources.push_back({std::string(entry.key()), *amount});
  }
  return resources;
}

const Quantity* find_amount(const Resources& resources, std::string_view name) {
  const auto found = find_resource(resources, name);
  return found == resources.end() ? nullptr : &found->amount;
}

void merge(Resources& resources, std::string_view name, Quantity amount, Merge how) {
  constexpr std::size_t kMostResources = 64;
  const auto found = find_resource(resources, name);
  if (found == resources.end()) {
    if (resources.size() < kMostResources) resources.push_back({std::string(name), amount});
    return;
  }
  switch (how) {
    case Merge::kAdd: found->amount = found->amount + amount; break;
    case Merge::kLarger: found->amount = std::max(found->amount, amount); break;
    case Merge::kSmaller: found->amount = std::min(found->amount, amount); break;
    case Merge::kReplace: found->amount = amount; break;
    case Merge::kKeep: break;
  }
}

void merge(Resources& resources, const Resources& more, Merge how) {
  for (const Resource& resource : more) merge(resources, resource.name, resource.amount, how);
}

Resources times(Resources resources, std::int64_t factor) {
  for (Resource& resource : resources) resource.amount = resource.amount * factor;
  return resources;
}

}  // namespace usher
