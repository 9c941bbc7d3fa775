#include "validators/house/submissions.h"

#include <algorithm>

#include "validators/house/reads.h"

namespace usher::validators {
namespace {

// Kubernetes' controllers run as this user where they have no accounts of their own.
constexpr std::string_view kSharedControllerUser = "system:kube-controller-manager";

void add_user(Forecast& request, std::string_view name, std::span<const std::string> groups = {}) {
  if (name.empty()) return request.set_unknown("userInfo");
  Forecast& user = request.map("userInfo");
  user.may_gain("uid extra");
  user.set("username", name);
  const auto add_group = [&](std::string_view group) {
    Forecast& item = user.list("groups").append();
    item.type = Type::kString;
    item.text = group;
  };
  std::ranges::for_each(groups, add_group);
  if (name.starts_with("system:serviceaccount:")) {
    add_group("system:serviceaccounts");
    add_group(user.keep({"system:serviceaccounts:", split(name, ':')[2]}));
  }
  add_group("system:authenticated");
}

}  // namespace

Submission::Submission(const Subject& subject, Sort what, const PodSet* of_pods)
    : sort(what), pods(of_pods), subject_(subject) {
  if (sort == Sort::kJob) {
    group_ = "batch";
    resource_ = "jobs";
  } else if (sort == Sort::kOwnObject) {
    const std::string_view api_version = (*subject.workload.object)["apiVersion"].text();
    group_ = group_of(api_version);
    version_ = api_version.substr(api_version.find('/') + 1);
    resource_ = subject.workload.kind->resource;
  }
}

std::optional<bool> Submission::is_among(std::span<const ResourceMatch::Rule> rules, bool in_any_version) const {
  const auto has = [](const std::vector<std::string>& list, std::string_view name) {
    return contains(list, name) || contains(list, "*");
  };
  std::optional<bool> answer = false;
  for (const ResourceMatch::Rule& rule : rules) {
    if (!has(rule.resources, resource_) || !has(rule.groups, group_) ||
        !(in_any_version || has(rule.versions, version_)))
      continue;
    if (rule.names.empty()) return true;
    const Value& name = subject_.workload.object->at("metadata.name");
    if (sort != Sort::kOwnObject || !name.is_set()) answer.reset();
    if (sort == Sort::kOwnObject && contains(rule.names, name.text())) return true;
  }
  return answer;
}

// A rule for another version would see a converted object, so it counts only if it excludes.
std::optional<bool> Submission::is_matched_by(const ResourceMatch& match) const {
  if (match.has_rules) {
    if (const auto is_included = is_among(match.rules, false); is_included != true) return is_included;
  }
  if (const auto is_excluded = is_among(match.exclusions, true); is_excluded != false)
    return is_excluded ? std::optional(false) : std::nullopt;
  if (const auto is_selected = selects_namespace(match.namespace_selector, subject_); is_selected != true)
    return is_selected;
  for (const Requirement& requirement : match.object_selector) {
    cel::Evaluation evaluation;
    const Value& labels = object(Outlook::kExpected)["metadata"].filled()["labels"].filled();
    const cel::Val label = evaluation.find_member(labels, requirement.key);
    const bool is_there = label.is(cel::Kind::kString);
    if (is_there ? is_unfinished_text(subject_, label.text()) : !label.is(cel::Kind::kMissing)) {
      // A label whose value is not known still exists.
      const bool exists = &labels[requirement.key] != &Value::absent();
      if (exists && requirement.op == Operator::kExists) continue;
      return std::nullopt;
    }
    if (!requirement.admits(is_there ? std::optional(label.text()) : std::nullopt)) return false;
  }
  return true;
}

const Child& Submission::child() const {
  if (child_) return *child_;
  const Workload& workload = subject_.workload;
  const PodAdditions additions{.default_requests = subject_.container_defaults().requests,
                               .default_limits = subject_.container_defaults().limits,
                               .defaults_are_known = static_cast<bool>(subject_.known<LimitRange>()),
                               .is_queued = subject_.kueue().is_named()};
  return child_.emplace(sort == Sort::kOwnObject ? object_of(workload, additions, memory_)
                        : sort == Sort::kJob     ? job_of(workload, *pods, additions, memory_)
                                                 : pod_of(workload, *pods, additions, memory_));
}

const Value& Submission::object(Outlook outlook) const {
  if (child().is_outline) outlook = Outlook::kCertain;
  Document& tree = objects_.at(static_cast<std::size_t>(outlook));
  return tree.root().exists() ? tree.root() : start_tree(tree, child().object, outlook);
}

const Value& Submission::request(Outlook outlook) const {
  Document& tree = requests_.at(static_cast<std::size_t>(outlook));
  if (tree.root().exists()) return tree.root();
  Forecast& request = Forecast::make(memory_);
  const auto describe = [&](std::string_view name, std::string_view key, std::string_view value) {
    request.map(name).set("group", group_);
    request.map(name).set("version", version_);
    request.map(name).set(key, value);
  };
  for (const std::string_view name : {"kind", "requestKind"})
    describe(name, "kind", object(Outlook::kExpected)["kind"].text());
  for (const std::string_view name : {"resource", "requestResource"}) describe(name, "resource", resource_);
  request.set("operation", "CREATE");
  request.set("namespace", subject_.workload.namespace_name);
  request.set("dryRun", "false", Type::kBoolean);
  request.may_gain("uid name options");
  if (sort != Sort::kOwnObject) {
    add_user(request,
             outlook == Outlook::kCertain && !child().creator.empty() ? kSharedControllerUser : child().creator);
  } else if (subject_.user != nullptr) {
    add_user(request, subject_.user->name, subject_.user->groups);
  } else {
    add_user(request, {});
  }
  return start_tree(tree, request, Outlook::kExpected);
}

std::deque<Submission> find_submissions(const Subject& subject) {
  using Sort = Submission::Sort;
  const Workload& workload = subject.workload;
  std::deque<Submission> submissions;
  if (subject.door == Door::kFile) submissions.emplace_back(subject, Sort::kOwnObject, nullptr);
  if (workload.kind->is_pod() || !subject.runs_here()) return submissions;
  for (const PodSet& pods : workload.pod_sets) {
    if (has_child_job(workload, pods)) submissions.emplace_back(subject, Sort::kJob, &pods);
    submissions.emplace_back(subject, Sort::kPod, &pods);
  }
  return submissions;
}

}  // namespace usher::validators
