// Tolerations, affinity, selectors and spread constraints.
#include "base/names.h"
#include "base/nearest_valid.h"
#include "validators/pod/validation/validation.h"

namespace usher::validators {
namespace {

void validate_toleration(const Value& toleration, const Validation& validation) {
  const bool takes_any_value = toleration["operator"].text() == "Exists";
  if (takes_any_value && !toleration["value"].text().empty()) {
    validation.forbid(toleration["value"], "a toleration with the operator Exists takes no value");
    validation.report.write(toleration["operator"], "Equal");
  }
  const Value& value = toleration["value"];
  const bool compares_numbers = toleration["operator"].text() == "Gt" || toleration["operator"].text() == "Lt";
  if (const std::string_view cause = label_value_error(value.string());
      !cause.empty() && !takes_any_value && !(compares_numbers && parse_integer(value.text()))) {
    validation.refuse(value, fmt::format("the value {} {}", quote(value.text()), cause));
    validation.report.write(value, nearest_label_value(value.text()));
  }
  if (!takes_any_value && toleration["key"].text().empty()) {
    validation.demand(toleration, "key", "a toleration without a key needs the operator Exists",
                      "add the taint's \"key:\"");
  }
  if (toleration["tolerationSeconds"].is_set() && toleration["effect"].text() != "NoExecute") {
    validation.forbid(toleration["tolerationSeconds"],
                      "only a toleration with the effect NoExecute has tolerationSeconds");
  }
}

void validate_expression(const Value& expression, const Validation& validation) {
  const std::string_view op = expression["operator"].text();
  const Value& values = expression["values"];
  if (values.is_set() && !values.is_array()) return;
  std::string_view wanted;
  if ((op == "In" || op == "NotIn") && values.size() == 0) wanted = "at least one value";
  if ((op == "Gt" || op == "Lt") && values.size() != 1) wanted = "exactly one value";
  if ((op == "Exists" || op == "DoesNotExist") && values.size() > 0) wanted = "no values";
  if (expression.parent()->key() == "matchFields") {
    if (expression["key"].text() != "metadata.name" || (op != "In" && op != "NotIn") || values.size() != 1) {
      validation.refuse(expression, "matchFields can only hold metadata.name against one value, with In or NotIn",
                        "for a node's labels, write matchExpressions");
    }
    return;
  }
  if (wanted.empty()) return;
  validation.refuse(expression, fmt::format("the operator {} takes {}", op, wanted));
  if (wanted == "no values") validation.report.remove(values);
  if (wanted == "at least one value")
    validation.report.write(expression["operator"], op == "In" ? "Exists" : "DoesNotExist");
  validation.report.remedy(fmt::format("give it {}", wanted));
}

void validate_label_text(const Value& field, const Validation& validation) {
  const std::string_view cause = label_value_error(field.string());
  if (cause.empty()) return;
  validation.refuse(field, fmt::format("no label has the value {}: it {}", quote(field.text()), cause));
  validation.report.write(field, nearest_label_value(field.text()));
}

void validate_required_nodes(const Value& selector, const Validation& validation) {
  for (const Value& term : selector["nodeSelectorTerms"].items()) {
    for (const Value& expression : term["matchExpressions"].items()) {
      for (const Value& value : expression["values"].items()) validate_label_text(value, validation);
    }
  }
}

void validate_label_selector(const Value& selector, const Validation& validation) {
  for (const Value& entry : selector["matchLabels"].members()) {
    validate_label_text(entry, validation);
    if (const std::string_view cause = label_key_error(entry.key()); !cause.empty()) {
      validation.refuse(entry, fmt::format("the key {} {}", quote(entry.key()), cause), "write the label's key")
          .at_key = true;
    }
  }
}

void validate_label_keys(const Value& holder, const Validation& validation) {
  for (const std::string_view key : {"matchLabelKeys", "mismatchLabelKeys"}) {
    if (holder[key].size() > 0 && !holder["labelSelector"].is_set())
      validation.forbid(holder[key], fmt::format("{} needs a labelSelector beside it", key));
  }
}

void validate_spread(const Value& constraint, const Validation& validation) {
  validate_label_keys(constraint, validation);
  if (constraint["minDomains"].is_set() && constraint["whenUnsatisfiable"].text() == "ScheduleAnyway") {
    validation.forbid(constraint["minDomains"], "minDomains needs whenUnsatisfiable: DoNotSchedule");
  }
}

constexpr auto kSchedulingChecks = std::to_array<TypeCheck>({
    {"Toleration", validate_toleration},
    {"NodeSelector", validate_required_nodes},
    {"NodeSelectorRequirement", validate_expression},
    {"LabelSelector", validate_label_selector},
    {"LabelSelectorRequirement", validate_expression},
    {"PodAffinityTerm", validate_label_keys},
    {"TopologySpreadConstraint", validate_spread},
});

}  // namespace

std::span<const TypeCheck> scheduling_checks() { return kSchedulingChecks; }

}  // namespace usher::validators
