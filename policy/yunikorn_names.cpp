#include "policy/yunikorn_names.h"

#include <fmt/core.h>
#include <regex.h>

#include <algorithm>
#include <memory>

#include "model/queue_tree.h"
#include "model/text.h"
#include "policy/schedulers.h"

namespace usher::policy {
namespace {

using model::Answer;

bool is_account_name(std::string_view name, std::string_view punctuation, bool of_user) {
  if (of_user && name.ends_with('$')) name.remove_suffix(1);
  if (name.empty() || name.find_first_of("0123456789-") == 0 || !model::is_queue_character(name.front())) return false;
  return std::ranges::all_of(name, [&](char character) {
    return model::is_queue_character(character) || punctuation.find(character) != std::string_view::npos;
  });
}

// Whether Go and POSIX read the expression alike, and it is cheap to compile.
bool is_portable_expression(std::string_view pattern) {
  if (pattern.size() > 256 || std::ranges::count(pattern, '+') + std::ranges::count(pattern, '*') > 6) return false;
  bool in_class = false;
  char previous = '(';
  for (const char character : pattern) {
    const auto is_in = [](char one, std::string_view set) { return set.find(one) != std::string_view::npos; };
    if (character < ' ' || character > '~' || character == '{') return false;
    if (previous == '\\' && (in_class || !is_in(character, ".$-@/:"))) return false;
    if (!in_class && is_in(character, "*+?") && is_in(previous, "(*+?|^$")) return false;
    if (character == '[' && in_class) return false;
    if (is_in(character, "[]")) in_class = character == '[';
    previous = character;
  }
  return std::ranges::count(pattern, '^') + std::ranges::count(pattern, '$') <= 8;
}

class PosixExpression {
 public:
  explicit PosixExpression(const std::string& pattern)
      : usable_(is_portable_expression(pattern) &&
                regcomp(&compiled_, pattern.c_str(), REG_EXTENDED | REG_NOSUB) == 0) {}
  PosixExpression(const PosixExpression&) = delete;
  PosixExpression& operator=(const PosixExpression&) = delete;
  ~PosixExpression() {
    if (usable_) regfree(&compiled_);
  }

  Answer occurs_in(std::string_view name) const {
    const auto is_ascii = [](char character) { return character >= ' ' && character <= '~'; };
    if (!usable_ || name.size() > 256 || !std::ranges::all_of(name, is_ascii)) return Answer::kUnknown;
    return regexec(&compiled_, std::string(name).c_str(), 0, nullptr, 0) == 0 ? Answer::kYes : Answer::kNo;
  }

 private:
  regex_t compiled_{};
  bool usable_;
};

using ExpressionList = std::vector<std::shared_ptr<const PosixExpression>>;

ExpressionList read_expression_list(std::string_view text) {
  ExpressionList list;
  for (const std::string_view part : model::split(text, ',')) {
    const std::string pattern(model::trim(part));
    if (!pattern.empty()) list.push_back(std::make_shared<PosixExpression>(pattern));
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

model::YuniKornRule::Matcher read_yunikorn_namespaces(std::string_view process, std::string_view bypass) {
  return [processed = read_expression_list(process), bypassed = read_expression_list(bypass)](std::string_view name) {
    const Answer listed = processed.empty() ? Answer::kYes : any_occurs_in(processed, name);
    const Answer left_out = any_occurs_in(bypassed, name);
    if (listed == Answer::kNo || left_out == Answer::kYes) return Answer::kNo;
    return left_out == Answer::kNo ? listed : Answer::kUnknown;
  };
}

std::vector<std::string> read_yunikorn_acl(const Setting& acl, model::AccessList& into) {
  const auto fields = model::split(acl.spelling(), ' ');
  if (fields.size() > 2) {
    acl.fail(
        fmt::format("the ACL {} has more than one space; write \"user,user group,group\"", model::quote(acl.scalar)));
  }
  std::vector<std::string> dropped;
  for (std::size_t field = 0; field < fields.size(); ++field) {
    const bool of_users = field == 0;
    if (fields[field] == "*" || model::trim(acl.scalar) == "*") {
      into.users.add("*");
      continue;
    }
    for (const std::string_view name : model::split(fields[field], ',')) {
      if (is_account_name(name, of_users ? ".@" : "", of_users)) {
        (of_users ? into.users : into.groups).add(name);
      } else if (!name.empty()) {
        dropped.emplace_back(name);
      }
    }
  }
  return dropped;
}

model::YuniKornRule::Matcher read_yunikorn_filter(const Setting& list, bool of_users) {
  const auto items = list.items();
  if (items.empty()) return {};
  if (items.size() == 1 && items[0].spelling().find_first_of("^$*+?()[{}|") != std::string::npos) {
    return [expression = std::make_shared<PosixExpression>(items[0].scalar)](std::string_view name) {
      return expression->occurs_in(name);
    };
  }
  auto names = std::make_shared<model::NameList>();
  for (const Setting& item : items) {
    if (is_account_name(item.spelling(), of_users ? ":#/.@" : ":.", of_users)) names->add(item.scalar);
  }
  return [names](std::string_view name) { return names->matches(name) ? Answer::kYes : Answer::kNo; };
}

}  // namespace usher::policy
