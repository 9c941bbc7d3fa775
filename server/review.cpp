#include "server/review.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/json.h"
#include "base/text.h"

namespace usher::server {
namespace {

// In the order of validators::Operation.
constexpr std::array<std::string_view, 4> kOperationNames{"CREATE", "UPDATE", "DELETE", "CONNECT"};
constexpr std::size_t kLongestUid = 256;

[[noreturn]] void reject_field(std::string_view path, const Value& field, std::string_view wanted) {
  if (!field.exists()) throw NotAReview(fmt::format("{} is missing; it must be {}", path, wanted));
  if (!field.is_string()) throw NotAReview(fmt::format("{} must be {}", path, wanted));
  throw NotAReview(fmt::format("{} is {}; it must be {}", path, quote(field.string()), wanted));
}

void require_text(const Value& root, std::string_view key, std::string_view wanted) {
  if (root[key].string() != wanted) reject_field(key, root[key], quote(wanted));
}

validators::Operation read_operation(const Value& field) {
  const auto* found = std::ranges::find(kOperationNames, field.string());
  if (found == kOperationNames.end()) reject_field("request.operation", field, "CREATE, UPDATE, DELETE or CONNECT");
  return static_cast<validators::Operation>(found - kOperationNames.begin());
}

User read_user(const Value& info) {
  User user{.name = std::string(info["username"].string())};
  const Value& groups = info["groups"];
  user.groups.reserve(groups.size());
  for (const Value& group : groups.items()) user.groups.emplace_back(group.string());
  return user;
}

std::string_view text_after(std::string_view text, std::string_view mark) {
  const std::size_t start = text.find(mark);
  return start == std::string_view::npos ? std::string_view() : text.substr(start + mark.size());
}

}  // namespace

std::string_view name_of(Webhook webhook) { return webhook == Webhook::kMutate ? "mutate" : "validate"; }

std::string_view name_of(validators::Operation operation) {
  return kOperationNames[static_cast<std::size_t>(operation)];
}

validators::Request Review::request(Webhook webhook) const {
  return {
      .door = webhook == Webhook::kMutate ? validators::Door::kMutate : validators::Door::kValidate,
      .operation = operation,
      .object = object,
      .old_object = old_object,
      .namespace_name = namespace_name.empty() ? "default" : namespace_name,
      .subresource = subresource,
      .user = user.name.empty() ? nullptr : &user,
  };
}

Review read_review(const Value& root) {
  if (!root.is_object()) throw NotAReview("it must be a JSON object");
  require_text(root, "kind", "AdmissionReview");
  require_text(root, "apiVersion", "admission.k8s.io/v1");
  const Value& request = root["request"];
  if (!request.is_object()) reject_field("request", request, "an object");
  const std::string_view uid = request["uid"].string();
  if (uid.empty() || uid.size() > kLongestUid) {
    reject_field("request.uid", request["uid"], fmt::format("a string of 1 to {} bytes", kLongestUid));
  }
  return {
      .uid = uid,
      .operation = read_operation(request["operation"]),
      .object = &request["object"],
      .old_object = &request["oldObject"],
      .namespace_name = request["namespace"].string(),
      .subresource = request["subResource"].string(),
      .user = read_user(request["userInfo"]),
      .dry_run = request["dryRun"].is_true(),
  };
}

std::string_view skim_uid(std::string_view body) {
  const std::string_view head = body.substr(0, 2 * kLongestUid);
  if (head.find(R"("AdmissionReview")") == std::string_view::npos) return {};
  const std::string_view rest = text_after(text_after(text_after(head, R"("request")"), R"("uid")"), "\"");
  const std::size_t end = rest.find_first_not_of("0123456789abcdefghijklmnopqrstuvwxyz-");
  return end != std::string_view::npos && rest[end] == '"' ? rest.substr(0, end) : std::string_view();
}

std::size_t parser_memory(std::string_view body) {
  std::array<std::size_t, 256> counts{};
  for (const char letter : body) ++counts[static_cast<unsigned char>(letter)];
  std::size_t marks = 0;
  for (const char mark : std::string_view(",:\"[]{} \t\n\r")) marks += counts[static_cast<unsigned char>(mark)];
  // simdjson indexes each mark and the value after it, and copies the strings.
  const std::size_t index = std::min(2 * marks + 1, body.size()) * sizeof(std::uint32_t);
  const std::size_t nodes = std::min(marks + 1, JsonLimits().values) * sizeof(Value);
  return index + body.size() + nodes;
}

}  // namespace usher::server
