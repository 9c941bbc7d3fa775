#include "validators/device/invalid_selector.h"

#include "cel/checker.h"
#include "validators/config/config.h"
#include "validators/device/claims.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

// Throws cel::Mistake.
void check_selector_types(const cel::Program& selector) {
  const cel::Shape text{cel::Kind::kString};
  const cel::Shape truth{cel::Kind::kBool};
  const cel::Shape quantity{cel::Kind::kQuantity};
  const cel::Shape attributes{cel::Kind::kMap};
  const cel::Shape capacities{cel::Kind::kMap, &quantity};
  const cel::Shape attribute_domains{cel::Kind::kMap, &attributes};
  const cel::Shape capacity_domains{cel::Kind::kMap, &capacities};
  const cel::Shape device{cel::Kind::kMap,
                          nullptr,
                          {{"driver", &text},
                           {"attributes", &attribute_domains},
                           {"capacity", &capacity_domains},
                           {"allowMultipleAllocations", &truth}}};
  cel::check(selector, std::array{&device}, cel::Kind::kBool);
}

void check_device_selectors(const Value& list, Report& report) {
  for (const Value& selector : list.items()) {
    const Value& expression = selector.at("cel.expression");
    if (!expression.is_string()) continue;
    // A function that usher lacks may be newer than it.
    bool may_be_newer = false;
    try {
      const cel::Program program = cel::Program::compile(expression.text(), kSelectorVariables);
      may_be_newer = program.suspicion().has_value();
      check_selector_types(program);
    } catch (const cel::Mistake& mistake) {
      const bool is_about_capacity = expression.text().find("capacity") != std::string_view::npos;
      report.add(
          error_if(!may_be_newer), expression,
          fmt::format("the selector does not compile, at its character {}: {}", mistake.offset + 1,
                      printable(mistake.what())),
          is_about_capacity
              ? R"(a capacity is compared as in: device.capacity["DOMAIN"].memory.compareTo(quantity("40Gi")) >= 0)"
              : R"(a selector reads as: device.attributes["DOMAIN"].model == "H100")");
    }
  }
}

void check_invalid_selector(const Subject& subject, Report& report) {
  // The API server has compiled the selectors of what it passes on.
  if (subject.door != Door::kFile) return;
  if (is_a<DeviceClass>(subject)) check_device_selectors(subject.workload.object->at("spec.selectors"), report);
  for (const Value& request : own_devices(subject)["requests"].items()) {
    for (const Value* fields : alternatives_in(request)) check_device_selectors((*fields)["selectors"], report);
  }
}

}  // namespace

bool has_right_types(const cel::Program& selector) {
  try {
    check_selector_types(selector);
  } catch (const cel::Mistake&) {
    return false;
  }
  return true;
}

extern constinit const Rule kInvalidSelectorRule{
    .id = "device/invalid-selector",
    .needs = Needs::kFile,
    .judges = Judges::kConfig,
    .summary = "A selector of a claim, a template or a DeviceClass does not compile.",
    .explanation =
        "The API server refuses the object. A quantity has no `>=`: it is compared with `compareTo`, `isGreaterThan` "
        "or `isLessThan`. A name or a function that usher does not know gets a warning.",
    .example = {R"(
 apiVersion: resource.k8s.io/v1
 kind: DeviceClass
 metadata: {name: large-gpu}
 spec:
   selectors:
     - cel:
-        expression: device.capacity["gpu.example.com"].memory >= quantity("40Gi")
+        expression: device.capacity["gpu.example.com"].memory.compareTo(quantity("40Gi")) >= 0
)"},
    .check = check_invalid_selector,
};

}  // namespace usher::validators
