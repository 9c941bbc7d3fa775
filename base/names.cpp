#include "base/names.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/text.h"

namespace usher {
namespace {

constexpr std::size_t kLongestLabel = 63;
constexpr std::size_t kLongestSubdomain = 253;

bool is_lower_letter(char c) { return c >= 'a' && c <= 'z'; }

// The classes of characters, as bits. Each character of every key is looked up, so they stand in a table.
constexpr unsigned kDash = 1;
constexpr unsigned kDot = 2;
constexpr unsigned kCapitalOrUnderscore = 4;
constexpr unsigned kInNoName = 8;

constexpr auto kClasses = [] {
  std::array<std::uint8_t, 256> classes{};
  for (std::size_t code = 0; code < classes.size(); ++code) {
    if (!is_letter_or_digit(static_cast<char>(code))) classes[code] = kInNoName;
    if ((code >= 'A' && code <= 'Z') || code == '_') classes[code] = kCapitalOrUnderscore;
  }
  classes['-'] = kDash;
  classes['.'] = kDot;
  return classes;
}();

unsigned class_of(char c) { return kClasses[static_cast<unsigned char>(c)]; }

unsigned classes_in(std::string_view text) {
  return std::transform_reduce(text.begin(), text.end(), 0U, std::bit_or(), [](char c) { return class_of(c); });
}

bool is_dns_label(std::string_view label) {
  return !label.empty() && label.front() != '-' && label.back() != '-' && classes_in(label) <= kDash;
}

}  // namespace

std::string_view label_value_error(std::string_view value) {
  if (value.empty()) return {};
  if (classes_in(value) >= kInNoName) return "may hold only letters, digits, '-', '_' and '.'";
  if (!is_letter_or_digit(value.front()) || !is_letter_or_digit(value.back())) {
    return "must start and end with a letter or digit";
  }
  return value.size() > kLongestLabel ? "is longer than 63 characters" : "";
}

std::string_view label_key_error(std::string_view key) {
  const std::size_t slash = key.find('/');
  if (slash != std::string_view::npos) {
    if (key.find('/', slash + 1) != std::string_view::npos) return "has more than one slash";
    if (!dns_subdomain_error(key.substr(0, slash)).empty()) return "needs a lower-case domain name before its slash";
    key.remove_prefix(slash + 1);
  }
  return key.empty() ? "has no name" : label_value_error(key);
}

std::string_view annotation_key_error(std::string_view key) {
  return label_key_error(key).empty() ? "" : label_key_error(lower(key));
}

std::string_view dns_subdomain_error(std::string_view name) {
  if (name.empty()) return "is empty";
  if (name.size() > kLongestSubdomain) return "is longer than 253 characters";
  unsigned all = 0;
  // Only a letter or digit may stand at an end, or beside a dot. Their class is 0, so the product of two neighbours'
  // classes is at most that of two dashes.
  unsigned before = kDot;
  unsigned neighbours = 0;
  for (const char c : name) {
    const unsigned own = class_of(c);
    all |= own;
    neighbours |= before * own;
    before = own;
  }
  const bool is_valid = all <= (kDash | kDot) && neighbours <= kDash * kDash && before == 0;
  return is_valid ? "" : "may hold only lower-case letters and digits, with '-' or a single '.' between them";
}

std::string_view dns_label_error(std::string_view name) {
  if (!is_dns_label(name)) return "may hold only lower-case letters and digits, with '-' between them";
  return name.size() > kLongestLabel ? "is longer than 63 characters" : "";
}

std::string_view dns1035_label_error(std::string_view name) {
  return is_dns_label(name) && !is_lower_letter(name.front()) ? "must start with a letter" : dns_label_error(name);
}

std::string_view group_of(std::string_view api_version) {
  const std::size_t slash = api_version.find('/');
  return slash == std::string_view::npos ? std::string_view() : api_version.substr(0, slash);
}

bool looks_like_resource(std::string_view key) {
  const std::size_t slash = key.find('/');
  if (slash == std::string_view::npos)
    return contains(std::array{"cpu", "memory", "pods"}, key) || key.ends_with("storage") ||
           key.starts_with("hugepages-");
  constexpr std::array kDevices{"gpu",  "gpu.shared", "gpumem", "gpucores",   "vgpu", "tpu",
                                "i915", "gaudi",      "neuron", "neuroncore", "efa"};
  const std::string_view name = key.substr(slash + 1);
  return contains(kDevices, name) || name.starts_with("mig-") || key.starts_with("rdma/");
}

}  // namespace usher
