#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "base/text.h"
#include "base/user.h"

namespace usher {

// Users, groups or namespaces. An entry may hold `*`; only such entries cost time.
class NameList {
 public:
  void add(std::string_view entry);
  bool matches(std::string_view name) const;
  const std::vector<std::string>& entries() const { return entries_; }

 private:
  std::vector<std::string> entries_;
  std::vector<std::string> patterns_;
  std::unordered_set<std::string, NameHash, std::equal_to<>> names_;
};

enum class Answer { kNo, kYes, kUnknown };

// Any one entry admits.
struct AccessList {
  NameList users;
  NameList groups;
  NameList namespaces;

  // `user` is null if unknown.
  Answer admits(const User* user, std::string_view namespace_name) const;
  // "users alice, bob; groups ml", or "nobody".
  std::string text() const;
};

// What %default means until a rule changes it.
inline constexpr std::string_view kDefaultQueue = "root.default";

// One placement rule of a policy. Each condition that is not empty must hold, and may have `*`.
struct Mapping {
  std::string user;
  std::string group;
  std::string namespace_name;
  std::string target;  // may have variables; empty where usher is not to judge what the rule matches

  enum class Action { kPlace, kReject, kSetDefault };
  // What happens if the target is no queue that takes work.
  enum class Fallback { kReject, kSkip, kDefault };

  Action action = Action::kPlace;
  Fallback fallback = Fallback::kReject;
  bool creates = true;
  std::optional<bool> specified;  // a further condition: whether the workload names a queue

  Answer matches(const User* submitter, std::string_view submitted_in) const;
  std::string text() const;
};

class Mappings {
 public:
  void add(Mapping mapping);
  // The first that matches, or that might if the user were known. Null if none does. It starts after `passed`.
  const Mapping* first(const User* user, std::string_view namespace_name, const Mapping* passed = nullptr) const;
  const std::vector<Mapping>& all() const { return all_; }

 private:
  using Positions = std::vector<std::size_t>;

  std::vector<Mapping> all_;
  ByName<Positions> by_user_;
  ByName<Positions> by_group_;
  ByName<Positions> by_namespace_;
  Positions patterned_;
};

// One of YuniKorn's placement rules.
struct YuniKornRule {
  enum class Kind { kProvided, kUser, kFixed, kTag };
  // Null where the filter has no such list.
  using Matcher = std::function<Answer(std::string_view)>;

  static constexpr std::string_view kNamespaceTag = "namespace";
  static constexpr std::string_view kParentQueueTag = "namespace.parentqueue";

  Kind kind = Kind::kProvided;
  std::string value;
  bool create = false;
  bool filter_denies = false;
  Matcher users;
  Matcher groups;
  std::shared_ptr<const YuniKornRule> parent;
  std::string text;  // the whole rule, for people
};

}  // namespace usher
