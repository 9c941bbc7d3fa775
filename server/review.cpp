#include "server/review.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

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

// A client that names no field manager is known by its user agent, which the API server writes into the managedFields
// of a new object. The reader leaves those out, so that is looked up in the text.
std::string_view read_field_manager(const Value& request, std::string_view text) {
  const std::string_view named = request["options"]["fieldManager"].string();
  if (!named.empty() || request["oldObject"].is_set()) return named;
  constexpr std::string_view kLead = R"("managedFields":[{"manager":")";
  const auto* found = static_cast<const char*>(memmem(text.data(), text.size(), kLead.data(), kLead.size()));
  if (found == nullptr) return {};
  const std::string_view rest(found + kLead.size(), text.data() + text.size());
  return rest.substr(0, rest.find('"'));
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

Review read_review(const Value& root, std::string_view text) {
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
      .field_manager = read_field_manager(request, text),
      .dry_run = request["dryRun"].is_true(),
  };
}

std::size_t parser_memory(std::string_view body, JsonLimits limits) {
  std::size_t marks = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < body.size(); ++at) {
    const char letter = body[at];
    if (letter == '"') in_string = !in_string;
    if (in_string && letter == '\\') ++at;
    if (!in_string && !is_letter_or_digit(letter)) ++marks;
  }
  // simdjson indexes each mark and the value after it, and copies the strings.
  const std::size_t index = std::min(2 * marks + 1, body.size()) * sizeof(std::uint32_t);
  const std::size_t nodes = std::min(marks + 1, limits.values) * sizeof(Value);
  return index + body.size() + nodes;
}

}  // namespace usher::server
