#pragma once

#include <cstddef>
#include <stdexcept>
#include <string_view>

#include "base/json.h"
#include "base/user.h"
#include "base/value.h"
#include "validators/request.h"

namespace usher::server {

enum class Webhook { kValidate, kMutate };

std::string_view name_of(Webhook webhook);
std::string_view name_of(validators::Operation operation);

// The request of an AdmissionReview. It points into the nodes that it was read from.
struct Review {
  std::string_view uid;
  validators::Operation operation = validators::Operation::kCreate;
  const Value* object = &Value::absent();
  const Value* old_object = &Value::absent();
  std::string_view namespace_name;
  std::string_view subresource;
  User user;
  std::string_view field_manager;  // the name that the client gives itself
  bool dry_run = false;

  validators::Request request(Webhook webhook) const;
};

class NotAReview : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// `text` is what `root` was read from. Throws NotAReview with the reason.
Review read_review(const Value& root, std::string_view text);

// At least the memory that a JsonReader touches to read `body`.
std::size_t parser_memory(std::string_view body, JsonLimits limits);

}  // namespace usher::server
