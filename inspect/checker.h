#pragma once

#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/files_at_hand.h"
#include "inspect/settings.h"
#include "manifest/examine.h"
#include "validators/house/dry_runs.h"
#include "validators/rule_set.h"

namespace usher::inspect {

struct Checked {
  manifest::Examination found;
  std::set<std::string> kinds_passed_over;  // of the objects that no rule judges
};

// Text in, findings and edits out. Any thread may call the const functions, and a copy is cheap.
class Checker {
 public:
  // Reads the policy and the cluster. Where the user may not read all namespaces, these are tried one by one.
  // Throws std::runtime_error with the cause.
  explicit Checker(const Settings& settings, const std::set<std::string>& namespaces = {});

  // A checker for texts that are applied together with these objects, or with these pods.
  Checker with(std::span<const Brought> objects);
  Checker with(const validators::PodGroups& pod_groups) const;
  // The same for all that one text holds.
  Checker with(const Contents& contents);

  Checked check(std::string_view text, manifest::Unfinished unfinished = {}) const;
  // The edits that repair each fault with one evident meaning.
  manifest::Repairs find_repairs(std::string_view text, manifest::Unfinished unfinished = {}) const;
  // Whether a comment that names this rule or family waives the rule.
  bool is_waived_by(std::string_view name, std::string_view rule) const;

  const Policy& policy() const { return basis_->policy; }
  const validators::RuleSet& rules() const { return rules_; }
  const ClusterView& cluster() const { return *view_; }
  const std::string& namespace_name() const { return basis_->namespace_name; }
  const std::vector<cluster::Gap>& unread() const { return basis_->unread; }

 private:
  struct Basis {
    Policy policy;
    std::optional<User> user;
    std::string namespace_name;
    std::vector<cluster::Gap> unread;
    // The verdict is to be a running webhook's, which honours only the waivers that its policy allows.
    bool waives_as_webhook = false;
  };

  manifest::Rules rules_for(manifest::Unfinished unfinished) const;
  Decision decide(const Value& object, manifest::Unfinished unfinished) const;
  Decision decide_as_webhook_waives(const Value& object, manifest::Unfinished unfinished) const;

  std::shared_ptr<const Basis> basis_;
  validators::RuleSet rules_;
  std::shared_ptr<cluster::Store> store_;  // null without cluster data
  cluster::ViewPointer view_;
  std::shared_ptr<const validators::PodGroups> pod_groups_;
  std::shared_ptr<const validators::DryRunner> dry_runner_;
};

// Why kubectl would refuse a text, where no finding says so: it is empty, or a document is no object. Else empty.
std::string why_not_objects(std::string_view text);

}  // namespace usher::inspect
