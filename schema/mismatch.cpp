#include "schema/mismatch.h"

#include <algorithm>
#include <array>

#include "base/quantity.h"

namespace usher::schema {
namespace {

constexpr std::size_t kMostMismatches = 500;

bool is_quantity_text(std::string_view text) {
  text = trim(text);
  return Quantity::parse(text.substr(text.starts_with('-') ? 1 : 0)).has_value();
}

class MismatchFinder {
 public:
  MismatchFinder(Terms terms, Comparison& comparison)
      : terms_(terms), matches_(comparison.matches), found_(comparison.mismatches) {}

  // `at` says where the value stands.
  void check(const Value& value, const Type& type, const Mismatch& at) {
    if (!value.is_set() || type.shape == Shape::kAny) return;
    // What a CRD leaves open, the operator reads with Kubernetes' own decoder.
    const Decoder decoder = at.source == Source::kOpen ? Decoder::kKubernetes : terms_.decoder;
    if (!has_shape(value, type, decoder)) return add(Mismatch::Kind::kWrongType, value, at, &type);
    if (type.shape == Shape::kObject) return check_fields(value, type, at);
    if (!type.choices.empty() && !value.text().empty() && !contains(type.choices, value.text())) {
      add(Mismatch::Kind::kUnknownChoice, value, at, &type);
    }
    for (const Value& item : value.items()) {
      // The decoder makes an empty item of a null, and that lacks what is required.
      item.is_set() || type.element->shape != Shape::kObject ? check(item, *type.element, at)
                                                             : check_fields(item, *type.element, at);
    }
    for (const Value& entry : value.members()) {
      if (entry.is_string() && type.element->shape == Shape::kString && type.element->choices.empty()) continue;
      entry.is_set() ? check(entry, *type.element, at) : add(Mismatch::Kind::kNullEntry, entry, at, type.element);
    }
  }

 private:
  // To Kubernetes' own types, an empty string or list is the same as none.
  static bool is_given(const Value& value, const Type& holder) {
    const bool is_empty = (value.is_string() && value.text().empty()) || (value.is_array() && value.size() == 0);
    return value.is_set() && !(is_empty && holder.is_kubernetes());
  }

  void check_fields(const Value& map, const Type& type, const Mismatch& around) {
    // A built-in type stands inside a CRD's only where that one is open, or for the object's own metadata.
    const Source source = type.source == Source::kBuiltIn ? around.source : type.source;
    Mismatch at{.holder = &type, .outer = around.holder};
    std::size_t required = 0;
    bool has_unknown = false;
    const std::size_t own_match = matches_.size();
    if (map.is_object()) matches_.push_back({&map, type.number});
    for (const Value& member : map.members()) {
      at.field = type.field(member.key());
      at.source = at.field == nullptr || at.field->source == Source::kBuiltIn ? source : at.field->source;
      if (at.field == nullptr) {
        if (type.takes_any_field) continue;
        has_unknown = true;
        add(Mismatch::Kind::kUnknownField, member, at, nullptr);
        continue;
      }
      required += at.field->required && is_given(member, type) ? 1 : 0;
      matches_.push_back({&member, at.field->number});
      // Most values are free text, which needs no closer look.
      if (!member.is_string() || !at.field->is_free_text) check(member, *at.field->type, at);
    }
    if (map.is_object()) matches_[own_match].end = static_cast<std::uint32_t>(matches_.size());
    // An unknown field may be the missing one, misspelt.
    if (required == type.required_fields || has_unknown) return;
    for (const Field& field : type.fields) {
      at.field = &field;
      at.source = source;
      if (is_enforced(type, field) && !is_given(map[field.name], type))
        add(Mismatch::Kind::kMissingField, map, at, field.type);
    }
  }

  void add(Mismatch::Kind kind, const Value& value, const Mismatch& at, const Type* expected) {
    const bool is_about_form = kind == Mismatch::Kind::kWrongType || kind == Mismatch::Kind::kUnknownField;
    if (is_about_form ? terms_.is_accepted && at.source != Source::kOpen : terms_.is_partial) return;
    if (found_.size() < kMostMismatches) {
      found_.push_back({kind, &value, at.holder, at.outer, at.field, expected, at.source});
    }
  }

  Terms terms_;
  std::vector<Match>& matches_;
  std::vector<Mismatch>& found_;
};

}  // namespace

void Comparison::add(const Value& value, const Type& type, Terms terms) {
  constexpr std::size_t kUsualMatches = 512;
  matches.reserve(kUsualMatches);
  const std::size_t before = matches.size();
  MismatchFinder(terms, *this).check(value, type, {.source = terms.is_open ? Source::kOpen : Source::kBuiltIn});
  if (terms.is_partial) matches.resize(before);
}

bool has_shape(const Value& value, const Type& type, Decoder decoder) {
  const bool is_number = value.type() == usher::Type::kNumber;
  switch (type.shape) {
    case Shape::kAny: return true;
    case Shape::kString: return value.is_string();
    case Shape::kInteger: return value.integer().has_value();
    case Shape::kNumber: return is_number;
    case Shape::kBoolean: return value.type() == usher::Type::kBoolean;
    case Shape::kIntOrString: return value.is_string() || value.integer().has_value();
    case Shape::kQuantity:
      return is_number ? decoder == Decoder::kKubernetes || value.integer().has_value()
                       : is_quantity_text(value.string());
    case Shape::kList: return value.is_array();
    case Shape::kMap:
    case Shape::kObject: break;
  }
  return value.is_object();
}

bool is_enforced(const Type& holder, const Field& field) {
  constexpr auto kLenient = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"HTTPHeader", "value"},
      {"ISCSIVolumeSource", "lun"},
      {"PodFailurePolicy", "rules"},
      {"PodFailurePolicyOnPodConditionsPattern", "status"},
      {"PreferredSchedulingTerm", "preference"},
      {"SleepAction", "seconds"},
      {"Sysctl", "value"},
  });
  return field.required && std::ranges::find(kLenient, std::pair(holder.name, field.name)) == kLenient.end();
}

}  // namespace usher::schema
