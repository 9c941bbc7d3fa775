#include "workload/children/children.h"

namespace usher {

Forecast& outline(Forecast& spec, const PodSet& pods) {
  const Value& role = *pods.role;
  spec.source = &role;
  spec.may_gain();
  Forecast& containers = spec.list("containers");
  containers.may_gain();
  Forecast& main = containers.append();
  main.source = &role;
  main.may_gain();
  const Value& shared_image = role.parent() != nullptr ? (*role.parent())["image"] : Value::absent();
  const Value& image = role["image"].is_string() ? role["image"] : shared_image;
  if (image.is_string()) main.map("image").stand_for(image, schema::any_type());
  for (const std::string_view name : {"sidecars", "initContainers"}) {
    for (const Value& container : role[name].items()) {
      Forecast& list = spec.list(name == "sidecars" ? "containers" : name);
      list.may_gain();
      list.append().stand_for(container, schema::type_named("Container"));
    }
  }
  for (const std::string_view name : {"hostNetwork", "priorityClassName", "nodeSelector", "tolerations"}) {
    if (role[name].is_set() && role[name].text() != "false")
      spec.map(name).stand_for(role[name], schema::any_type()).may_gain();
  }
  return spec;
}

}  // namespace usher
