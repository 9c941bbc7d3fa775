#include "validators/json_annotation.h"

#include "model/text.h"
#include "model/workload.h"

namespace usher::validators {

EmbeddedJson read_embedded_json(std::string_view text) {
  if (text.size() > model::kMostAnnotationBytes) return {};
  model::Document document;
  const std::optional<model::JsonFailure> fault = model::try_parse_json(text, document);
  if (!fault) return {.document = std::move(document)};
  return {.fault = fault->past_limit ? "" : fault->cause};
}

const model::Value& go_field(const model::Value& object, std::string_view name) {
  const model::Value* last = &model::Value::absent();
  for (const model::Value& member : object.members()) {
    if (member.key() == name ||
        (member.key().size() == name.size() && model::lower(member.key()) == model::lower(name))) {
      last = &member;
    }
  }
  return *last;
}

}  // namespace usher::validators
