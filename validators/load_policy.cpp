#include "validators/load_policy.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "base/keys.h"
#include "policy/load.h"
#include "validators/house/house_rules.h"

namespace usher::validators {
namespace {

// A cluster that has only the example's namespace.
ClusterView view_for(const HouseRule::Example& example, std::string_view namespace_name) {
  auto home = std::make_shared<Stored<Namespace>>();
  home->record = {example.namespace_labels, example.namespace_annotations};
  home->record.labels.emplace_back(keys::kNamespaceName, namespace_name);
  auto objects = std::make_shared<Table::Objects>();
  objects->by_name.emplace(namespace_name, std::move(home));
  ClusterView view;
  view.tables[&Namespace::kCollection] = std::make_shared<Table>(Table{{{"", std::move(objects)}}, true});
  return view;
}

void try_example(const HouseRule& rule, const HouseRule::Example& example, const Policy& policy) {
  const auto fail = [&](std::string_view cause) {
    throw std::runtime_error(fmt::format("{}: {}: {}", example.position, rule.id, cause));
  };
  const Value& written = example.object->root();
  const Kind* kind = find_kind(written["apiVersion"].string(), written["kind"].string(), policy.kinds);
  if (kind == nullptr) return fail("an example needs the apiVersion and kind of a workload that usher judges");
  const std::string_view namespace_name = namespace_in(written["metadata"], "default");
  const ClusterView cluster = view_for(example, namespace_name);
  const Context context{.policy = policy, .cluster = cluster};

  // The rule's objections to the object, as edits or not.
  const auto objections_to = [&](const Value& object) {
    const Workload workload = decode(object, *kind, namespace_name, cluster, policy.kinds);
    const Request request{.object = &object, .user = example.user ? &*example.user : nullptr};
    std::vector<std::optional<FieldEdit>> edits;
    for (const HouseOutcome& outcome : try_house_rule(rule, Subject(workload, request, context))) {
      if (outcome.result == HouseOutcome::Result::kError) fail("this example gives an error: " + outcome.message);
      if (outcome.result == HouseOutcome::Result::kUnknown) {
        fail(
            "the result for this example is unknown; if it depends on the user, write the example as {object: ..., "
            "user: {name: ...}}");
      }
      edits.push_back(outcome.edit);
    }
    return edits;
  };
  const std::vector<std::optional<FieldEdit>> objections = objections_to(written);
  if (objections.empty() != example.passes)
    fail(example.passes ? "the passing example fails" : "the failing example passes");
  std::vector<FieldEdit> edits;
  for (const std::optional<FieldEdit>& edit : objections) {
    if (edit && std::ranges::find(edits, *edit) == edits.end()) edits.push_back(*edit);
  }
  if (edits.empty()) return;
  const std::optional<EditedObject> mended = with_edits(written, edits);
  if (!mended || !objections_to(mended->document.root()).empty())
    fail("the remedy does not make the failing example pass");
}

}  // namespace

Policy load_policy(std::string_view text, std::string_view file) {
  std::vector<std::string_view> fixed;
  for (const Rule* rule : all_rules()) {
    if (rule->guards_access || rule->needs == Needs::kFile) fixed.push_back(rule->id);
  }
  Policy policy = policy::load(text, file, rule_ids(), fixed);
  if (policy.house_rules == nullptr) return policy;
  for (const HouseRule& rule : *policy.house_rules) {
    for (const HouseRule::Example& example : rule.examples) try_example(rule, example, policy);
  }
  return policy;
}

}  // namespace usher::validators
