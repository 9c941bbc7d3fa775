#include "validators/json_annotation.h"

#include "model/text.h"
#include "model/workload.h"

namespace usher::validators {

EmbeddedJson read_embedded_json(std::string_view text) {
  if (text.size() > model::kMostAnnotationBytes) return {};
  model::Document document;
  const std::optional<model::JsonFault> fault = model::try_parse_json(text, document);
  if (!fault) return {.document = std::move(document)};
  return {.fault = fault->past_limit ? "" : fault->cause};
}

const model::Node& go_field(const model::Node& object, std::string_view name) {
  const model::Node* last = &model::Node::absent();
  for (const model::Node& member : object.members()) {
    if (member.key() == name ||
        (member.key().size() == name.size() && model::lower(member.key()) == model::lower(name))) {
      last = &member;
    }
  }
  return *last;
}

}  // namespace usher::validators
