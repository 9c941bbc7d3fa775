// KServe lays a predictor over the runtime that its model names. If it names none, KServe chooses, and usher cannot
// tell.
#include "view/serving_runtime.h"

#include "view/cluster_view.h"
#include "workload/adapters/adapter.h"

namespace usher {
namespace {

const Value& find_serving_runtime(const Description& description, const Value& role) {
  const Value& name = role.at("model.runtime");
  if (name.string().empty()) return Value::absent();
  const std::string_view namespace_name = description.workload.namespace_name;
  if (const auto* own = description.cluster.get<ServingRuntime>(namespace_name).find(name.text())) {
    description.workload.template_source = {object_name<ServingRuntime>(name.text(), namespace_name), &name};
    return own->spec.root();
  }
  description.workload.template_source = {object_name<ClusterServingRuntime>(name.text()), &name};
  const auto* shared = description.cluster.get<ClusterServingRuntime>().find(name.text());
  // A runtime of the namespace would come first.
  const bool may_be_hidden = description.cluster.live && !description.cluster.get<ServingRuntime>(namespace_name);
  return shared == nullptr || may_be_hidden ? Value::absent() : shared->spec.root();
}

}  // namespace

const Adapter kServingRuntimeAdapter{.find_base = find_serving_runtime};

}  // namespace usher
