#include "schema/definition.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "schema/notation.h"

namespace usher::schema {
namespace {

// Real CRDs are about 20 levels deep.
constexpr int kDeepestType = 200;

bool ends_in_any(std::string_view type) {
  return type.substr(std::min(type.find_first_not_of("[{"), type.size())) == "any";
}

}  // namespace

const Type& Definition::read(std::string_view type, const Type* built_in) {
  return *read_type(roots_.emplace_back(type), built_in, rows_.size(), 0);
}

const Type* Definition::read_type(std::string_view text, const Type* like, std::size_t row_limit, int depth) {
  if (text == "any" || depth > kDeepestType) return like != nullptr ? like : &any_type();
  if (text == "ObjectMeta") return &type_named(text);
  Type type = outermost_type(text);
  if (like != nullptr && like->shape != type.shape) like = nullptr;
  if (const auto known = types_.find({text, like}); known != types_.end()) return &known->second;

  if (type.shape == Shape::kObject) {
    const std::optional<std::int64_t> row = parse_integer(text);
    if (!row || *row < 0 || static_cast<std::size_t>(*row) >= row_limit) {
      throw std::runtime_error(fmt::format("its schema names the type {}, which it lacks", quote(text)));
    }
    type = read_object(static_cast<std::size_t>(*row), like, depth);
  } else if (!type.is_scalar()) {
    type.element = read_type(text.substr(1), like != nullptr ? like->element : nullptr, row_limit, depth + 1);
  }
  return &(types_[{text, like}] = std::move(type));
}

Type Definition::read_object(std::size_t row, const Type* like, int depth) {
  // The dot in its name says that it is none of Kubernetes' own types.
  static const Type unknown{.name = "CRD.type"};
  const Type& model = like != nullptr ? *like : unknown;
  Type type{.shape = Shape::kObject, .name = model.name, .number = model.number, .source = Source::kCluster};

  std::vector<Field> fields;
  for (const FieldText& text : fields_in(rows_[row])) {
    if (text.name == "*") {
      type.source = Source::kOpen;
      continue;
    }
    const Field* twin = model.field(text.name);
    Field field{.name = text.name,
                .type = read_type(text.type, twin != nullptr ? twin->type : nullptr, row, depth + 1),
                .required = text.required,
                .source = ends_in_any(text.type) ? Source::kOpen : Source::kCluster};
    if (twin != nullptr && twin->type->shape == field.type->shape) {
      field.number = twin->number;
      if (model.is_kubernetes()) field.required = twin->required;
      if (model.is_kubernetes() && field.type->is_scalar()) field.type = twin->type;
    }
    fields.push_back(field);
  }
  if (type.source == Source::kOpen) {
    type.takes_any_field = like == nullptr;
    for (const Field& twin : model.fields) {
      if (std::ranges::count(fields, twin.name, &Field::name) == 0) fields.push_back(twin);
    }
  }
  type.set_fields(std::move(fields));
  return type;
}

}  // namespace usher::schema
