#include "view/custom_resource_definition.h"

#include <fmt/core.h>

#include <algorithm>

#include "schema/definition.h"

namespace usher {

CustomResourceDefinition CustomResourceDefinition::read(const Value& object) {
  const Value& spec = object["spec"];
  const auto types = std::make_shared<schema::Definition>(strings_of(spec["types"]));
  CustomResourceDefinition record;
  for (const Value& version : spec["versions"].items()) {
    if (!version["served"].is_true()) continue;
    Version& served = record.served.emplace_back(fmt::format("{}/{}", spec["group"].text(), version["name"].text()));
    if (!version["type"].is_set()) continue;
    served.type =
        &types->read(version["type"].text(), schema::type_of(served.api_version, spec.at("names.kind").text()));
    record.types = types;
  }
  return record;
}

const CustomResourceDefinition::Version* CustomResourceDefinition::find(std::string_view api_version) const {
  const auto found = std::ranges::find(served, api_version, &Version::api_version);
  return found == served.end() ? nullptr : &*found;
}

}  // namespace usher
