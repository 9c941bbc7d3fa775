#pragma once

#include <cstddef>
#include <stdexcept>
#include <string_view>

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
  bool dry_run = false;

  validators::Request request(Webhook webhook) const;
};

class NotAReview : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws NotAReview with the reason.
Review read_review(const Value& root);

// The uid of a review that is too large to parse, from its first lines, where an API server writes it. Else empty.
std::string_view skim_uid(std::string_view body);

// At least the memory that a JsonReader touches to read `body`.
std::size_t parser_memory(std::string_view body);

}  // namespace usher::server
