#include "schema/notation.h"

#include <utility>

namespace usher::schema {

std::vector<FieldText> fields_in(std::string_view row) {
  std::vector<FieldText> fields;
  for (const std::string_view word : split(row, ' ')) {
    const std::size_t mark = word.find('=');
    if (mark == std::string_view::npos || mark == 0) continue;
    const bool required = word[mark - 1] == '!';
    fields.push_back({word.substr(0, mark - (required ? 1 : 0)), word.substr(mark + 1), required});
  }
  return fields;
}

Type outermost_type(std::string_view text) {
  constexpr std::pair<std::string_view, Shape> kScalars[] = {
      {"any", Shape::kAny},   {"s", Shape::kString},       {"i", Shape::kInteger}, {"n", Shape::kNumber},
      {"b", Shape::kBoolean}, {"is", Shape::kIntOrString}, {"q", Shape::kQuantity}};
  for (const auto& [letters, shape] : kScalars) {
    if (text == letters) return {.shape = shape};
  }
  if (text.starts_with('[')) return {.shape = Shape::kList};
  if (text.starts_with('{')) return {.shape = Shape::kMap};
  if (text.ends_with('|')) return {.shape = Shape::kString, .choices = split(text.substr(0, text.size() - 1), '|')};
  return {.shape = Shape::kObject};
}

}  // namespace usher::schema
