#include "workload/read_pod_sets.h"

#include <fmt/core.h>

#include <array>
#include <limits>

#include "workload/path.h"
#include "workload/recipe.h"

namespace usher {
namespace {

using document::Setting;

std::string joined(std::string_view under, std::string_view path) {
  if (path.empty() || path == ".") return std::string(under);
  return under.empty() ? std::string(path) : fmt::format("{}.{}", under, path);
}

// A path from a pod set's own place. Empty if it is not given.
std::string own_path_in(const Setting& setting, std::string_view under) {
  if (!setting.given() || path_in(setting) == ".") return {};
  const std::string& path = setting.scalar;
  return path.starts_with('$') && !under.empty() ? fmt::format("$.{}{}", under, path.substr(1)) : path;
}

// Divides a path after its last repeated step.
std::pair<std::string, std::string> split_at_role(const std::string& path) {
  const std::size_t last = path.find_last_of("]*");
  if (last == std::string::npos) return {{}, path};
  return {path.substr(0, last + 1), path.substr(std::min(last + 2, path.size()))};
}

// Without `at`, `template` and `count` both start at the object, and what they share is the pod set's place.
void place_by_template(const Setting& item, std::string_view under, TemplateSite& site) {
  std::tie(site.role, site.pod_template) = split_at_role(joined(under, path_in(item.required("template"))));
  const Setting& count = item["count"];
  if (count.text().empty()) return;
  const auto [role, field] = split_at_role(joined(under, path_in(count)));
  if (role != site.role || field.empty()) {
    count.fail(fmt::format("the count {} must be one field {}", quote(count.scalar),
                           site.role.empty() ? "outside any list" : "under " + quote(site.role)));
  }
  site.count_field = field;
}

// A list may stand among the layers, so that an alias can bring in several.
void read_layers(const Setting& list, std::string_view under, std::vector<Layer>& layers) {
  for (const Setting& item : list.items()) {
    if (item.shape == Setting::Shape::kList) {
      read_layers(item, under, layers);
      continue;
    }
    item.allow_only({"from", "if", "to", "merge", "name", "fields", "except", "rename"});
    Layer& layer = layers.emplace_back(
        Layer{.from = paths_in(item.required("from"), under),
              .only_if = paths_in(item["if"], under),
              .target = static_cast<Layer::Target>(item["to"].choice(
                  {"spec", "metadata", "containers", "initContainers", "volumes", "eachContainer", "sharedResources"})),
              .merge = static_cast<Layer::Merge>(item["merge"].choice({"none", "under", "over"})),
              .container_name = item["name"].text(),
              .fields = words_in(item["fields"]),
              .except = words_in(item["except"])});
    for (const Setting& entry : item["rename"].entries()) layer.renamed.emplace_back(entry.key, entry.text());
  }
}

std::shared_ptr<const Recipe> recipe_of(const Setting& item, std::string_view under) {
  auto recipe = std::make_shared<Recipe>();
  read_layers(item["build"], under, recipe->layers);
  recipe->only_if = paths_in(item["if"], under);
  recipe->partial_if = paths_in(item["partialIf"], under);
  recipe->added_volumes = paths_in(item["addsVolumes"], under);
  recipe->added_containers = words_in(item["addsContainers"]);
  recipe->spec_at = paths_in(item["specAt"], under);
  recipe->metadata_at = paths_in(item["metadataAt"], under);
  recipe->drops_unmounted_volumes = item["volumes"].choice({"all", "mounted"}) == 1;
  const std::array parts{&recipe->unknown.fields, &recipe->unknown.tolerations, &recipe->unknown.metadata};
  for (const Setting& part : item["unknown"].items()) {
    *parts.at(part.choice({"fields", "tolerations", "metadata"})) = true;
  }
  return recipe;
}

}  // namespace

const std::string& path_in(const Setting& setting) {
  if (is_path(setting.text())) return setting.scalar;
  setting.fail(
      fmt::format("{} is no path: write field names joined by dots, with [] after a list and * for each value of a "
                  "map, as in spec.roles[].template",
                  quote(setting.scalar)));
}

std::vector<std::string> paths_in(const Setting& list, std::string_view under, bool from_object) {
  std::vector<std::string> paths;
  for (const Setting& item : list.shape == Setting::Shape::kScalar ? std::span(&list, 1) : list.items()) {
    paths.push_back(from_object ? joined(under, path_in(item)) : own_path_in(item, under));
  }
  return paths;
}

std::vector<std::string> words_in(const Setting& list) {
  std::vector<std::string> words;
  for (const Setting& item : list.items()) {
    if (item.text().empty()) item.fail(fmt::format("an item of {} is empty", quote(list.key)));
    words.push_back(item.scalar);
  }
  return words;
}

Count number_in(const Setting& setting) {
  if (!setting.given()) return std::nullopt;
  const Count number = setting.plain ? parse_integer(setting.spelling()) : std::nullopt;
  if (!number || *number < 0 || *number > std::numeric_limits<std::int32_t>::max()) {
    setting.fail(fmt::format("{} takes a whole number of 0 or more", quote(setting.key)));
  }
  return number;
}

void read_pod_set(const Setting& item, std::string_view under, std::vector<TemplateSite>& sites) {
  using Shape = TemplateSite::Shape;
  item.allow_only({"at", "name", "template", "shape", "count", "defaultCount", "minCount", "times", "build", "if",
                   "partialIf", "unknown", "addsVolumes", "addsContainers", "volumes", "specAt", "metadataAt"});
  TemplateSite site{.name = item["name"].text(),
                    .default_count = number_in(item["defaultCount"]),
                    .shape = static_cast<Shape>(item["shape"].choice({"template", "flat", "overlay", "wrapped"})),
                    .min_count_field = own_path_in(item["minCount"], under)};
  for (const Setting& factor : item["times"].items()) {
    factor.allow_only({"count", "defaultCount"});
    site.times.push_back({own_path_in(factor.required("count"), under), number_in(factor["defaultCount"])});
  }
  const bool is_built = item["build"].given();
  for (const Setting& entry : item.entries()) {
    const bool is_for_build = contains(
        std::array{"if", "partialIf", "unknown", "addsVolumes", "addsContainers", "volumes", "specAt", "metadataAt"},
        entry.key);
    if (is_built ? entry.key == "template" || entry.key == "shape" : is_for_build) {
      entry.key_at.fail(fmt::format("{} {} \"build\"", quote(entry.key), is_built ? "cannot stand beside" : "needs"));
    }
  }
  if (is_built) {
    site.shape = Shape::kBuilt;
    site.recipe = recipe_of(item, under);
  }
  if (!item["at"].given() && !is_built) {
    place_by_template(item, under, site);
    sites.push_back(std::move(site));
    return;
  }
  site.pod_template = own_path_in(item["template"], under);
  site.count_field = own_path_in(item["count"], under);
  std::vector<std::string> roles = paths_in(item["at"], under, true);
  if (roles.empty()) roles.emplace_back(under);
  for (std::string& role : roles) sites.emplace_back(site).role = std::move(role);
}

}  // namespace usher
