#include "base/names.h"
#include "base/nearest_valid.h"
#include "validators/rule_kit.h"
#include "workload/adapters/adapter.h"

namespace usher::validators {
namespace {

void check_name_too_long(const Subject& subject, Report& report) {
  constexpr std::size_t kLongestPrefix = 58;
  const Workload& workload = subject.workload;
  const Value& metadata = (*workload.object)["metadata"];
  const bool generated = metadata["name"].string().empty();
  const Adapter* adapter = workload.kind->adapter;
  const bool derives_names = adapter != nullptr && adapter->names != nullptr && !workload.owners.empty();
  const Count longest = workload.kind->longest_name;
  if (workload.name.empty() || (!derives_names && !longest)) return;
  const Value& field = metadata[generated ? "generateName" : "name"];
  const std::string name =
      generated ? std::string(workload.name.substr(0, kLongestPrefix)) + "xxxxx" : std::string(workload.name);
  NameRules rules = derives_names ? adapter->names(workload.owners.front(), name.size()) : NameRules();
  if (longest) rules.derived.push_back({"its name", "", static_cast<std::size_t>(*longest)});

  const auto excess = [&](const DerivedName& derived) {
    return std::max(name.size() + derived.suffix.size(), derived.limit) - derived.limit;
  };
  const auto worst = std::ranges::max_element(rules.derived, {}, [&](const DerivedName& derived) {
    return std::pair(derived.certain && excess(derived) > 0, excess(derived));
  });
  if (worst != rules.derived.end() && excess(*worst) > 0) {
    const std::size_t written = generated ? name.size() - 5 : name.size();
    const std::size_t room = written - std::min(written, excess(*worst));
    report.add(error_if(worst->certain), field,
               fmt::format("the name is too long: {} would have {} characters ({}), and {} are allowed", worst->what,
                           name.size() + worst->suffix.size(), quote(name + worst->suffix), worst->limit),
               room == 0
                   ? "shorten it, and the names that are joined to it"
                   : fmt::format("shorten it to {}, as in\n{}", count_of(static_cast<std::int64_t>(room), "character"),
                                 entry_line(field.key(), nearest_object_name(workload.name.substr(0, room)))));
    if (room > 0) report.write(field, nearest_object_name(workload.name.substr(0, room)));
  } else if (const std::string_view cause = dns1035_label_error(name); rules.needs_dns1035 && !cause.empty()) {
    std::string valid = nearest_dns_label(workload.name);
    if (valid[0] <= '9') valid.insert(0, "job-");
    report.error(field, fmt::format("the name {} becomes part of host names, so it {}", quote(workload.name), cause),
                 "write a name such as\n" + entry_line(field.key(), valid));
    report.write(field, valid);
  }
}

}  // namespace

extern constinit const Rule kNameTooLongRule{
    .id = "structure/name-too-long",
    .summary = "Names that a controller derives from this one are too long, or are no host names.",
    .explanation =
        "Controllers append to an object's name to name its Jobs, pods and labels, which hold 63 characters. "
        "It is a warning where the length depends on a hash, as for a StatefulSet.",
    .example = {R"(
 apiVersion: batch/v1
 kind: CronJob
 metadata:
-  name: nightly-evaluation-of-the-multilingual-speech-baseline
+  name: nightly-speech-evaluation
)"},
    .check = check_name_too_long,
};

}  // namespace usher::validators
