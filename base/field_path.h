#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/value.h"

namespace usher {

// The way from an object's root to one of its fields, which need not exist.
class FieldPath {
 public:
  using Step = std::variant<std::string, std::size_t>;

  // The path of `node` below `root`; from the top of its document if `root` is no ancestor.
  static FieldPath of(const Value& node, const Value& root);

  FieldPath child(std::string_view key) const&;
  FieldPath child(std::string_view key) &&;
  FieldPath item(std::size_t index) const;
  // The root is its own parent.
  FieldPath parent() const;
  // Empty for the root, and for an item of a list.
  std::string_view last_key() const;
  // Whether this is `other`, or a field below it.
  bool starts_with(const FieldPath& other) const;
  const std::vector<Step>& steps() const { return steps_; }

  // As Kubernetes writes it: spec.tasks[0].metadata.labels[example.com/key]
  std::string text() const;
  // As RFC 6901 writes it.
  std::string pointer() const;
  // The field, or its nearest ancestor that exists.
  const Value& nearest(const Value& root) const;
  // The field, or an absent node.
  const Value& find(const Value& root) const;

  bool operator==(const FieldPath&) const = default;

 private:
  std::vector<Step> steps_;
};

}  // namespace usher
