#include "base/nearest_valid.h"

#include "base/names.h"
#include "base/text.h"

namespace usher {
namespace {

std::string keep_only(std::string_view text, std::string_view punctuation) {
  constexpr std::size_t kLongestName = 63;
  std::string kept;
  for (const char c : text) {
    if (kept.size() == kLongestName) break;
    if (is_letter_or_digit(c)) {
      kept += c;
    } else if (!kept.empty() && is_letter_or_digit(kept.back())) {
      kept += punctuation.find(c) == std::string_view::npos ? '-' : c;
    }
  }
  if (!kept.empty() && !is_letter_or_digit(kept.back())) kept.pop_back();
  return kept.empty() ? "name" : kept;
}

}  // namespace

std::string nearest_label_value(std::string_view text) { return keep_only(text, "._"); }

std::string nearest_object_name(std::string_view text) { return keep_only(lower(text), "."); }

std::string nearest_dns_label(std::string_view text) { return keep_only(lower(text), ""); }

std::string nearest_label_key(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos || slash == 0) return nearest_label_value(text);
  const std::string_view prefix = text.substr(0, slash);
  return (dns_subdomain_error(prefix).empty() ? std::string(prefix) : nearest_object_name(prefix)) + '/' +
         nearest_label_value(text.substr(slash + 1));
}

}  // namespace usher
