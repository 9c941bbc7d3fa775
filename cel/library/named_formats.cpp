#include <re2/re2.h>

#include <string>

#include "cel/library/functions.h"
#include "cel/library/time.h"

namespace usher::cel {
namespace {

bool is_dns1123_label(std::string_view text) {
  static const RE2 kForm("[a-z0-9]([-a-z0-9]*[a-z0-9])?");
  return text.size() <= 63 && RE2::FullMatch(text, kForm);
}

bool is_dns1035_label(std::string_view text) { return is_dns1123_label(text) && text[0] >= 'a'; }

bool is_subdomain(std::string_view text) {
  static const RE2 kForm(R"([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)");
  return text.size() <= 253 && RE2::FullMatch(text, kForm);
}

// The start of a generated name may end in a dash. Kubernetes puts one letter in place of its last two characters.
template <bool (*kIsName)(std::string_view)>
bool is_prefix_of(std::string_view text) {
  return text.size() > 1 && text.ends_with('-') ? kIsName(std::string(text.substr(0, text.size() - 2)) + "a")
                                                : kIsName(text);
}

bool is_label_value(std::string_view text) {
  static const RE2 kForm(R"(([A-Za-z0-9]([-\w.]*[A-Za-z0-9])?)?)");
  return text.size() <= 63 && RE2::FullMatch(text, kForm);
}

bool is_qualified_name(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash != std::string_view::npos && !is_subdomain(text.substr(0, slash))) return false;
  const std::string_view name = text.substr(slash + 1);
  return !name.empty() && is_label_value(name);
}

bool is_uuid(std::string_view text) {
  static const RE2 kForm("(?i)[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}");
  return RE2::FullMatch(text, kForm);
}

bool is_base64(std::string_view text) {
  static const RE2 kForm("([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}(==|[A-Za-z0-9+/]=|[A-Za-z0-9+/]{2})");
  return RE2::FullMatch(text, kForm);
}

bool is_date(std::string_view text) { return parse_timestamp(std::string(text) + "T00:00:00Z").is_value(); }

bool is_date_time(std::string_view text) { return parse_timestamp(text).is_value(); }

struct NamedFormat {
  std::string_view name;
  bool (*holds)(std::string_view);
};

constexpr std::string_view kFormatPrefix = "format.";
constexpr NamedFormat kNamedFormats[] = {
    {"format.dns1123Label", is_dns1123_label},
    {"format.dns1123Subdomain", is_subdomain},
    {"format.dns1035Label", is_dns1035_label},
    {"format.dns1123LabelPrefix", is_prefix_of<is_dns1123_label>},
    {"format.dns1123SubdomainPrefix", is_prefix_of<is_subdomain>},
    {"format.dns1035LabelPrefix", is_prefix_of<is_dns1035_label>},
    {"format.qualifiedName", is_qualified_name},
    {"format.labelValue", is_label_value},
    {"format.uri", is_url},
    {"format.uuid", is_uuid},
    {"format.byte", is_base64},
    {"format.date", is_date},
    {"format.datetime", is_date_time},
};

const NamedFormat* find_format(std::string_view name) {
  const auto is_it = [&](const NamedFormat& format) { return format.name.substr(kFormatPrefix.size()) == name; };
  const auto* found = std::ranges::find_if(kNamedFormats, is_it);
  return found == std::end(kNamedFormats) ? nullptr : found;
}

Val format_named(const Call& call) {
  return find_format(call.text(0)) == nullptr ? Val::none()
                                              : call.evaluation.some(Val::textual(Kind::kFormat, call.text(0)));
}

// Nothing if the text is sound, else a list of complaints. usher does not have Kubernetes' words for those.
Val validate_text(const Call& call) {
  call.evaluation.spend(50 + call[1].size());
  return find_format(call.text(0))->holds(call.text(1)) ? Val::none() : call.evaluation.some(Val::unknown());
}

template <std::size_t kPlace>
Val format_at(const Call&) {
  return Val::textual(Kind::kFormat, kNamedFormats[kPlace].name.substr(kFormatPrefix.size()));
}

template <std::size_t... kPlaces>
constexpr auto format_table(std::index_sequence<kPlaces...>) {
  using enum Kind;
  return std::array{Function{"format.named", {kString}, kOptional, format_named},
                    Function{".validate", {kFormat, kString}, kOptional, validate_text},
                    Function{kNamedFormats[kPlaces].name, {}, kFormat, format_at<kPlaces>}...};
}

}  // namespace

std::span<const Function> named_format_functions() {
  static constexpr auto kTable = format_table(std::make_index_sequence<std::size(kNamedFormats)>());
  return kTable;
}

}  // namespace usher::cel
