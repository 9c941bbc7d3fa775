// Applies the cluster's ValidatingAdmissionPolicies as the API server does.
#include "validators/house/refusals.h"

#include <fmt/core.h>

#include <algorithm>

#include "validators/house/reads.h"

namespace usher::validators {
namespace {

using cel::Val;

// The values that a policy's expressions see. `variables` are worked out when they are first read.
class PolicyInputs final : public cel::Record {
 public:
  PolicyInputs(const AdmissionPolicy& policy, const Value& object, const Value& request, Val parameter,
               Val namespace_object, cel::Evaluation& evaluation)
      : policy_(policy),
        evaluation_(evaluation),
        values_{Val::json(object), Val::null(), Val::json(request), parameter, namespace_object, Val::map(*this)},
        variables_(evaluation.allocate<Val>(policy.variables.size())) {}
  PolicyInputs(const PolicyInputs&) = delete;

  Val run(const cel::Program& program) const { return program.run(values_, evaluation_); }

  Val field(std::string_view name) const override {
    for (std::size_t i = 0; i < variables_.size(); ++i) {
      if (policy_.variables[i].first != name) continue;
      if (variables_[i].is(cel::Kind::kMissing)) variables_[i] = run(policy_.variables[i].second);
      return variables_[i];
    }
    return Val::unknown();
  }

  // False if one condition is; else unknown or an error if one is that.
  Val meets_conditions() const {
    Val result = Val::boolean(true);
    for (const cel::Program& condition : policy_.conditions) {
      const Val met = run(condition);
      if (met.is_false()) return met;
      if (!met.is_true() && !result.is(cel::Kind::kUnknown)) result = met;
    }
    return result;
  }

 private:
  const AdmissionPolicy& policy_;
  cel::Evaluation& evaluation_;
  std::array<Val, AdmissionPolicy::kVariableCount> values_;
  std::span<Val> variables_;
};

// One binding of a policy, applied to one submission.
struct Basis {
  const Submission& submission;
  const AdmissionPolicy& policy;
  const AdmissionPolicyBinding& binding;
  std::string_view binding_name;
  std::optional<ObjectName> parameter;
};

class PolicyTrial {
 public:
  explicit PolicyTrial(const Subject& subject) : subject_(subject) {}

  void apply(std::string_view binding_name, const AdmissionPolicyBinding& binding, const AdmissionPolicy& policy,
             const Submission& submission) {
    if (!evaluation_.spend(1) || submission.is_matched_by(policy.match) != true ||
        submission.is_matched_by(binding.match) != true)
      return;
    Basis basis{submission, policy, binding, binding_name};
    if (policy.parameter_kind.empty() || !binding.parameter) return validate(basis, Val::null());
    const AdmissionPolicyBinding::ParameterReference& reference = *binding.parameter;
    const std::string_view home =
        reference.namespace_name.empty() ? subject_.workload.namespace_name : reference.namespace_name;
    // A parameter of a kind without namespaces is stored under none.
    for (const std::string_view namespace_name : {home, std::string_view()}) {
      for (const auto& [key, parameter] : subject_.cluster.get<PolicyParameter>(namespace_name).all()) {
        const Value& metadata = parameter->object.root()["metadata"];
        const std::string_view name = reference.name.empty() ? metadata["name"].text() : reference.name;
        if (key != PolicyParameter::key_of(policy.parameter_api_version, policy.parameter_kind, name) ||
            !matches(reference.selector, read_labels(metadata["labels"]))) {
          continue;
        }
        basis.parameter = object_name<PolicyParameter>(key, namespace_name);
        validate(basis, Val::json(parameter->object.root()));
      }
    }
    const bool takes_config_map =
        PolicyParameter::key_of(policy.parameter_api_version, policy.parameter_kind, {}).empty();
    if (takes_config_map && reference.is_required && !policy.ignores_errors && !reference.name.empty() &&
        subject_.cluster.get<ConfigMap>(home).lacks(reference.name)) {
      PolicyRefusal& refusal = start_refusal(basis);
      refusal.message =
          fmt::format("its parameter, the ConfigMap {} in {}, does not exist", quote(reference.name), quote(home));
      refusal.only_warns = false;
    }
  }

  std::vector<PolicyRefusal> refusals;

 private:
  PolicyInputs inputs_for(const Basis& basis, Val parameter, Outlook of_object, Outlook of_request,
                          bool for_conditions = false) {
    const Submission& submission = basis.submission;
    return {basis.policy,
            submission.object(of_object),
            basis.policy.reads_request ? submission.request(of_request) : Value::absent(),
            parameter,
            for_conditions ? Val::null() : Val::map(namespace_),
            evaluation_};
  }

  static bool fails(Val result, const AdmissionPolicy& policy) {
    return result.is_false() || (result.is(cel::Kind::kError) && !policy.ignores_errors);
  }

  void validate(const Basis& basis, Val parameter) {
    using enum Outlook;
    const AdmissionPolicy& policy = basis.policy;
    const auto traced = [&](const auto& run) {
      trace_.clear();
      evaluation_.trace = &trace_;
      const Val result = run();
      evaluation_.trace = nullptr;
      return reads_unfinished_text(subject_, trace_) ? Val::unknown() : result;
    };
    const Val applies = policy.conditions.empty() ? Val::boolean(true) : traced([&] {
      return inputs_for(basis, parameter, kExpected, kExpected, true).meets_conditions();
    });
    if (applies.is(cel::Kind::kError) && !policy.ignores_errors) {
      add(basis, "a match condition cannot be evaluated: " + std::string(applies.text()), kExpected);
    }
    if (!applies.is_true()) return;

    const PolicyInputs expected = inputs_for(basis, parameter, kExpected, kExpected);
    for (const AdmissionPolicy::Validation& validation : policy.validations) {
      if (!fails(expected.run(validation.expression), policy)) continue;
      // The variables start afresh for each trace, so that it has their reads too.
      const auto run_in = [&](Outlook outlook) {
        return traced([&] { return inputs_for(basis, parameter, outlook, outlook).run(validation.expression); });
      };
      const bool is_certain = inputs_for(basis, parameter, kExpected, kCertain, true).meets_conditions().is_true() &&
                              fails(run_in(kCertain), policy);
      const Outlook outlook = is_certain ? kCertain : kExpected;
      const Val result = run_in(outlook);
      if (!fails(result, policy)) continue;
      const Val text = expected.run(validation.message_expression);
      const bool has_text =
          text.is(cel::Kind::kString) && !trim(text.text()).empty() && text.text().find('\n') == std::string_view::npos;
      std::string message = has_text ? std::string(text.text()) : validation.message;
      if (message.empty()) message = "failed expression: " + std::string(validation.expression.source());
      if (result.is(cel::Kind::kError)) message += fmt::format(" (the expression gives an error: {})", result.text());
      add(basis, message, outlook).expression = validation.expression.source();
    }
  }

  PolicyRefusal& start_refusal(const Basis& basis) {
    const auto& [submission, policy, binding, binding_name, parameter] = basis;
    std::vector rests_on{object_name<AdmissionPolicy>(binding.policy),
                         object_name<AdmissionPolicyBinding>(binding_name)};
    if (policy.reads_namespace || !policy.match.namespace_selector.empty() || !binding.match.namespace_selector.empty())
      rests_on.push_back(object_name<Namespace>(subject_.workload.namespace_name));
    if (parameter) rests_on.push_back(*parameter);
    return refusals.emplace_back(PolicyRefusal{.submission = &submission,
                                               .policy_name = binding.policy,
                                               .policy = &policy,
                                               .only_warns = !binding.denies,
                                               .rests_on = std::move(rests_on)});
  }

  PolicyRefusal& add(const Basis& basis, std::string_view message, Outlook outlook) {
    const Submission& submission = basis.submission;
    PolicyRefusal& refusal = start_refusal(basis);
    refusal.message = one_line(message);
    refusal.is_certain = outlook == Outlook::kCertain;
    const Value& object = submission.object(outlook);
    const cel::Read* read = telling_read(trace_, &object, !refusal.is_certain);
    refusal.path = path_of(read != nullptr ? *read : cel::Read{&object}, subject_.workload);
    if (read != nullptr && !read->node->is_object() && !read->node->is_array()) refusal.offender = read->node->text();
    evaluation_.spend(100);
    return refusal;
  }

  const Subject& subject_;
  cel::Evaluation evaluation_;
  NamespaceRecord namespace_{subject_, evaluation_};
  std::vector<cel::Read> trace_;
};

}  // namespace

std::vector<PolicyRefusal> find_policy_refusals(const Subject& subject) {
  const auto bindings = subject.known<AdmissionPolicyBinding>();
  if (bindings.size() == 0) return {};
  const auto policies = subject.known<AdmissionPolicy>();
  PolicyTrial trial(subject);
  for (const auto& [name, binding] : bindings.all()) {
    const AdmissionPolicy* policy = policies.find(binding->policy);
    if (policy == nullptr || policy->match.rules.empty() || (!binding->denies && !binding->warns)) continue;
    for (const Submission& submission : subject.get<find_submissions>())
      trial.apply(name, *binding, *policy, submission);
  }
  return std::move(trial.refusals);
}

}  // namespace usher::validators
