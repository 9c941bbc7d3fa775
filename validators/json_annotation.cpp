#include "validators/json_annotation.h"

#include "base/text.h"
#include "workload/workload.h"

namespace usher::validators {

EmbeddedJson read_embedded_json(std::string_view text) {
  if (text.size() > kMostAnnotationBytes) return {};
  Document document;
  const std::optional<JsonFailure> fault = try_parse_json(text, document);
  if (!fault) return {.document = std::move(document)};
  return {.fault = fault->past_limit ? "" : fault->cause};
}

const Value& go_field(const Value& object, std::string_view name) {
  const Value* last = &Value::absent();
  for (const Value& member : object.members()) {
    if (member.key() == name || (member.key().size() == name.size() && lower(member.key()) == lower(name))) {
      last = &member;
    }
  }
  return *last;
}

}  // namespace usher::validators
