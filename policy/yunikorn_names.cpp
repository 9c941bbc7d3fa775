#include "policy/yunikorn_names.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <memory>

#include "base/text.h"
#include "policy/schedulers.h"
#include "view/queue_tree.h"

namespace usher::policy {
namespace {

// RE2 has the syntax of Go's regexp, and matches in linear time.
class Expression {
 public:
  explicit Expression(const std::string& pattern) : compiled_(pattern, RE2::Quiet) {}

  Answer occurs_in(std::string_view name) const {
    if (!compiled_.ok()) return Answer::kUnknown;
    return RE2::PartialMatch({name.data(), name.size()}, compiled_) ? Answer::kYes : Answer::kNo;
  }

 private:
  RE2 compiled_;
};

using ExpressionList = std::vector<std::shared_ptr<const Expression>>;

ExpressionList read_expression_list(std::string_view text) {
  ExpressionList list;
  for (const std::string_view part : split(text, ',')) {
    const std::string pattern(trim(part));
    if (!pattern.empty()) list.push_back(std::make_shared<Expression>(pattern));
  }
  return list;
}

Answer any_occurs_in(const ExpressionList& list, std::string_view name) {
  Answer any = Answer::kNo;
  for (const auto& expression : list) {
    const Answer answer = expression->occurs_in(name);
    if (answer == Answer::kYes) return answer;
    if (answer == Answer::kUnknown) any = answer;
  }
  return any;
}

}  // namespace

YuniKornRule::Matcher read_yunikorn_namespaces(std::string_view process, std::string_view bypass) {
  return [processed = read_expression_list(process), bypassed = read_expression_list(bypass)](std::string_view name) {
    const Answer listed = processed.empty() ? Answer::kYes : any_occurs_in(processed, name);
    const Answer left_out = any_occurs_in(bypassed, name);
    if (listed == Answer::kNo || left_out == Answer::kYes) return Answer::kNo;
    return left_out == Answer::kNo ? listed : Answer::kUnknown;
  };
}

std::vector<std::string> read_yunikorn_acl(const Setting& acl, AccessList& into) {
  const auto fields = split(acl.spelling(), ' ');
  if (fields.size() > 2) {
    acl.fail(fmt::format("the ACL {} has more than one space; write \"user,user group,group\"", quote(acl.scalar)));
  }
  std::vector<std::string> dropped;
  for (std::size_t field = 0; field < fields.size(); ++field) {
    const bool of_users = field == 0;
    if (fields[field] == "*" || trim(acl.scalar) == "*") {
      into.users.add("*");
      continue;
    }
    for (const std::string_view name : split(fields[field], ',')) {
      if (is_yunikorn_account(name, of_users ? ".@" : "", of_users)) {
        (of_users ? into.users : into.groups).add(name);
      } else if (!name.empty()) {
        dropped.emplace_back(name);
      }
    }
  }
  return dropped;
}

YuniKornRule::Matcher read_yunikorn_filter(const Setting& list, bool of_users) {
  const auto items = list.items();
  if (items.empty()) return {};
  if (items.size() == 1 && items[0].spelling().find_first_of("^$*+?()[{}|") != std::string::npos) {
    return [expression = std::make_shared<Expression>(items[0].scalar)](std::string_view name) {
      return expression->occurs_in(name);
    };
  }
  auto names = std::make_shared<NameList>();
  for (const Setting& item : items) {
    if (is_yunikorn_account(item.spelling(), of_users ? ":#/.@" : ":.", of_users)) names->add(item.scalar);
  }
  return [names](std::string_view name) { return names->matches(name) ? Answer::kYes : Answer::kNo; };
}

}  // namespace usher::policy
