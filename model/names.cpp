#include "model/names.h"

#include <algorithm>
#include <array>

#include "model/text.h"

namespace usher::model {
namespace {

constexpr std::size_t kLongestLabel = 63;
constexpr std::size_t kLongestSubdomain = 253;

bool is_lower_letter(char c) { return c >= 'a' && c <= 'z'; }

// A table, since each character of every key is looked up.
class CharacterSet {
 public:
  constexpr explicit CharacterSet(std::string_view members) {
    for (const char c : members) holds_[static_cast<unsigned char>(c)] = true;
  }

  bool holds_all(std::string_view text) const {
    return std::all_of(text.begin(), text.end(), [this](char c) { return holds_[static_cast<unsigned char>(c)]; });
  }

 private:
  std::array<bool, 256> holds_{};
};

constexpr CharacterSet kInDnsLabel("abcdefghijklmnopqrstuvwxyz0123456789-");
constexpr CharacterSet kInLabelValue("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.");

bool is_dns_label(std::string_view label) {
  return !label.empty() && label.front() != '-' && label.back() != '-' && kInDnsLabel.holds_all(label);
}

}  // namespace

std::string_view label_value_error(std::string_view value) {
  if (value.empty()) return {};
  if (!kInLabelValue.holds_all(value)) return "may hold only letters, digits, '-', '_' and '.'";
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
  for (std::size_t start = 0; start <= name.size();) {
    const std::size_t end = std::min(name.find('.', start), name.size());
    if (!is_dns_label(name.substr(start, end - start))) {
      return "may hold only lower-case letters and digits, with '-' or a single '.' between them";
    }
    start = end + 1;
  }
  return {};
}

std::string_view dns_label_error(std::string_view name) {
  if (!is_dns_label(name)) return "may hold only lower-case letters and digits, with '-' between them";
  return name.size() > kLongestLabel ? "is longer than 63 characters" : "";
}

std::string_view dns1035_label_error(std::string_view name) {
  return is_dns_label(name) && !is_lower_letter(name.front()) ? "must start with a letter" : dns_label_error(name);
}

}  // namespace usher::model
