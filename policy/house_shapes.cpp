#include "policy/house_shapes.h"

#include <array>
#include <map>

#include "schema/schema.h"

namespace usher::policy {
namespace {

class HouseShapes {
 public:
  std::array<const cel::Shape*, HouseRule::kVariableCount> variables() {
    return {&workload_, &user_, &namespace_, &anything_, &pod_set_, container_};
  }

 private:
  using Kind = cel::Kind;

  const cel::Shape* shape_of(const schema::Type& type) {
    const auto [entry, is_new] = of_schema_.try_emplace(&type);
    cel::Shape& shape = entry->second;
    if (!is_new) return &shape;
    switch (type.shape) {
      case schema::Shape::kString: shape.kind = Kind::kString; break;
      case schema::Shape::kInteger: shape.kind = Kind::kInt; break;
      case schema::Shape::kBoolean: shape.kind = Kind::kBool; break;
      case schema::Shape::kList: shape = {Kind::kList, shape_of(*type.element)}; break;
      case schema::Shape::kMap:
        shape = {Kind::kMap, type.element->shape == schema::Shape::kQuantity ? &text_ : shape_of(*type.element)};
        break;
      case schema::Shape::kObject: shape.kind = Kind::kMap; break;
      default: break;
    }
    for (const schema::Field& field : type.fields) shape.fields.emplace_back(field.name, shape_of(*field.type));
    return &shape;
  }

  std::map<const schema::Type*, cel::Shape> of_schema_;
  cel::Shape anything_;
  cel::Shape text_{Kind::kString};
  cel::Shape number_{Kind::kInt};
  cel::Shape quantity_{Kind::kQuantity};
  cel::Shape texts_{Kind::kList, &text_};
  cel::Shape labels_{Kind::kMap, &text_};
  cel::Shape requests_{Kind::kMap, &quantity_};
  const cel::Shape* container_ = shape_of(schema::type_named("Container"));
  cel::Shape containers_{Kind::kList, container_};
  cel::Shape pod_set_{Kind::kMap,
                      nullptr,
                      {{"name", &text_},
                       {"count", &number_},
                       {"labels", &labels_},
                       {"annotations", &labels_},
                       {"requests", &requests_},
                       {"spec", shape_of(schema::type_named("PodSpec"))},
                       {"containers", &containers_}}};
  cel::Shape pod_sets_{Kind::kList, &pod_set_};
  cel::Shape workload_{Kind::kMap,
                       nullptr,
                       {{"kind", &text_},
                        {"name", &text_},
                        {"namespace", &text_},
                        {"labels", &labels_},
                        {"annotations", &labels_},
                        {"queue", &text_},
                        {"requests", &requests_},
                        {"podSets", &pod_sets_}}};
  cel::Shape user_{Kind::kMap, nullptr, {{"name", &text_}, {"groups", &texts_}}};
  cel::Shape metadata_{Kind::kMap, nullptr, {{"name", &text_}, {"labels", &labels_}, {"annotations", &labels_}}};
  cel::Shape namespace_{Kind::kMap, nullptr, {{"metadata", &metadata_}}};
};

}  // namespace

std::span<const cel::Shape* const> house_shapes() {
  static HouseShapes shapes;
  static const auto kVariables = shapes.variables();
  return kVariables;
}

std::optional<HouseRule::Place> place_of(HouseRule::Variable variable, const cel::Path& path) {
  constexpr std::string_view kOfWorkload[] = {"name", "labels", "annotations"};
  constexpr std::string_view kOfPodSet[] = {"count", "labels", "annotations", "spec"};
  if (path.empty() || contains(path, "")) return std::nullopt;
  const bool is_written = variable == HouseRule::kObject || variable == HouseRule::kContainer ||
                          (variable == HouseRule::kWorkload && contains(kOfWorkload, path[0])) ||
                          (variable == HouseRule::kPodSet && contains(kOfPodSet, path[0]));
  return is_written ? std::optional(HouseRule::Place{variable, {path.begin(), path.end()}}) : std::nullopt;
}

}  // namespace usher::policy
