#include "tests/validators/trial.h"

#include <fmt/core.h>

#include <stdexcept>

#include "base/file.h"
#include "base/json.h"
#include "cluster/store.h"
#include "document/objects.h"
#include "validators/decide.h"
#include "validators/load_policy.h"

namespace usher::testing {

Json object_of(std::string_view yaml) {
  Json object;
  document::for_each_object(yaml, "test", [&](const Value& node) { object = Json::parse(to_json(node)); });
  return object;
}

Json with(Json object, std::string_view change) {
  object.merge_patch(object_of(change));
  return object;
}

Json job(std::string_view metadata, std::string_view pod_metadata, std::string_view pod_spec, std::string_view spec) {
  return with(object_of("apiVersion: batch/v1\nkind: Job\nmetadata: {name: train}"),
              fmt::format("metadata: {{{}}}\nspec: {{template: {{metadata: {{{}}}, spec: {{{}}}}}, {}}}", metadata,
                          pod_metadata, pod_spec, spec));
}

Trial::Trial(std::string_view policy_yaml, std::string_view cluster_yaml)
    : policy(validators::load_policy(policy_yaml, "policy")), store_(std::make_shared<cluster::Store>()) {
  if (policy_yaml.find("rules: {}") == std::string_view::npos)
    policy.severities.emplace("pod/missing-field", Severity::kOff);
  if (!cluster_yaml.empty()) add(cluster_yaml);
}

void Trial::add(std::string_view cluster_yaml) {
  document::for_each_object(cluster_yaml, "cluster", [&](const Value& object) {
    const Collection& collection = *cluster::collection_of(object);
    store_->put(collection, object, "ml");
    store_->set_known(collection, true);
  });
  cluster = *store_->view();
}

void Trial::forget(const Collection& collection) {
  store_->set_known(collection, false);
  cluster = *store_->view();
}

Decision Trial::decide(validators::Door door, const Json& object, const Json& before) const {
  // The webhook's own reader, so that no rule passes its tests on fields that it would not see there.
  std::string text = Json{{"object", object}, {"oldObject", before}}.dump();
  JsonReader reader;
  const Value& request = reader.read(text);
  Decision decision = validators::decide(
      {.door = door,
       .operation = before.is_null() ? validators::Operation::kCreate : validators::Operation::kUpdate,
       .object = &request["object"],
       .old_object = &request["oldObject"],
       .namespace_name = "ml",
       .user = &user},
      {policy, cluster, view_is_fresh});
  if (!decision.failed_rules.empty()) throw std::logic_error(fmt::format("{} threw", decision.failed_rules[0]));
  return decision;
}

Decision Trial::admit(Json& object, const Json& before) const {
  Decision mutation = decide(validators::Door::kMutate, object, before);
  if (mutation.refuses()) return mutation;
  object = object.patch(Json::parse(to_json(mutation.patch)));
  Decision decision = decide(validators::Door::kValidate, object, before);
  decision.patch = std::move(mutation.patch);
  decision.notices = std::move(mutation.notices);
  return decision;
}

std::string example(std::string_view file) { return read_file(fmt::format("{}/examples/{}", USHER_SOURCE_DIR, file)); }

Ids found(const Decision& decision) {
  Ids ids;
  for (const Finding& finding : decision.findings) {
    ids.push_back(fmt::format("{} {}", finding.severity == Severity::kError ? 'E' : 'W', finding.rule));
  }
  return ids;
}

std::string said(const Decision& decision) {
  std::string text;
  for (const Finding& finding : decision.findings) text += finding.message + '\n' + finding.hint + '\n';
  return text;
}

}  // namespace usher::testing
