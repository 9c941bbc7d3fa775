#include "validators/built_pods.h"

#include <algorithm>
#include <set>

namespace usher::validators {
namespace {

// Whether the path goes on inside a string that holds YAML. No edit of the data can reach there.
bool leads_into_string(const FieldPath& path, const Value& object) {
  return path.nearest(object).is_string() && !path.find(object).exists();
}

bool is_of_partial_pods(const Workload& workload, const Finding& finding) {
  const auto is_partial = [](const PodSet& pods) { return pods.is_built() && !pods.is_whole_template; };
  if (finding.pod_sets.empty()) return std::ranges::any_of(workload.pod_sets, is_partial);
  return std::ranges::all_of(finding.pod_sets, [&](std::size_t at) { return is_partial(workload.pod_sets[at]); });
}

void fit_remedies(const Value& object, std::vector<Remedy>& remedies) {
  const auto edits_string = [&](const Remedy& remedy) {
    return std::ranges::any_of(remedy.edits, [&](const auto& edit) { return leads_into_string(edit.path, object); });
  };
  // Such a remedy cannot be tried, and a smaller job is offered only after a trial.
  std::erase_if(remedies, [&](const Remedy& remedy) { return remedy.changes_work() && edits_string(remedy); });
  for (Remedy& remedy : remedies) {
    if (edits_string(remedy)) remedy.edits.clear();
    // The rule chose its names and places by a pod's schema, and the kind may have others.
    remedy.sure = remedy.sure && remedy.edits.size() == 1 && remedy.edits[0].action == FieldEdit::Action::kQuote;
  }
}

}  // namespace

void fit_to_written_text(const Workload& workload, bool is_about_omissions, std::vector<Finding>& findings) {
  const Value& object = *workload.object;
  std::set<std::pair<std::string, std::string>> told;
  std::erase_if(findings, [&](const Finding& finding) {
    if ((is_about_omissions || finding.is_about_omission) && is_of_partial_pods(workload, finding)) return true;
    // One line may be in many pods, and in the CRD's schema too. Other findings are merged later, with their pod sets.
    if (finding.at_key) return !told.emplace(finding.path.pointer(), "").second;
    return sure_remedy(finding) != nullptr && !told.emplace(finding.path.pointer(), finding.message).second;
  });
  for (Finding& finding : findings) {
    fit_remedies(object, finding.remedies);
    const bool has_base = workload.template_source && !workload.pod_sets.front().unknown.tolerations;
    if (has_base && finding.severity == Severity::kError && finding.rests_on.empty()) {
      finding.rests_on.push_back(workload.template_source->name);
    }
  }
}

void drop_findings_on_parameters(const Workload& workload, bool guards_access, std::vector<Finding>& findings) {
  const auto is_unknown = [&](std::string_view text) { return has_parameter(text, workload.kind->parameters); };
  const auto rests_on_parameter = [&](const Finding& finding) {
    const Value& field = finding.path.find(*workload.object);
    // A finding about a key does not depend on the value.
    if (finding.at_key) return is_unknown(finding.path.last_key());
    return is_unknown(field.text()) || is_unknown(finding.offender) || is_unknown(finding.message);
  };
  // An object in a string is judged again when it is created. Pods are not, so a parameter would get round the lists.
  if (!guards_access || workload.object->built_from() != nullptr) {
    std::erase_if(findings, rests_on_parameter);
    return;
  }
  for (Finding& finding : findings) {
    if (rests_on_parameter(finding))
      finding.message += "; this cluster limits access, so a parameter cannot stand here";
  }
}

}  // namespace usher::validators
