#include "inspect/describe_kinds.h"

#include <map>
#include <stdexcept>

#include "base/file.h"
#include "document/objects.h"
#include "validators/undescribed.h"
#include "workload/kinds.h"

namespace usher::inspect {

std::string describe_kinds(std::span<const std::string> files) {
  std::map<std::pair<std::string, std::string>, std::set<std::string>> by_kind;
  for (const std::string& file : files) {
    document::for_each_object(read_file(file == "-" ? "/dev/stdin" : file), file, [&](const Value& object) {
      const std::string_view api_version = object["apiVersion"].string();
      if (find_kind(api_version, object["kind"].string()) != nullptr) return;
      std::set<std::string> pod_sets = validators::pod_sets_by_shape(object, true);
      if (pod_sets.empty()) return;
      by_kind[{std::string(group_of(api_version)), std::string(object["kind"].text())}].merge(pod_sets);
    });
  }
  if (by_kind.empty()) {
    throw std::runtime_error("found no pod spec in a kind that usher does not know: give a file with such an object");
  }
  std::string text = "kinds:\n";
  for (const auto& [name, pod_sets] : by_kind) text += validators::kind_entry(name.first, name.second, pod_sets);
  return text;
}

}  // namespace usher::inspect
