#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "view/queue_tree.h"

namespace usher::policy::yarn {

inline constexpr std::string_view kPrefix = "yarn.scheduler.capacity.";

class Properties {
 public:
  Properties(std::string_view xml, std::string_view file);

  // Null if it is not set. Hadoop takes an empty value for that too, but not a blank one.
  const std::string* find(std::string_view name) const;
  // Trimmed, or empty.
  std::string_view text(std::string_view name) const;
  bool is_true(std::string_view name) const;
  const auto& all() const { return values_; }

 private:
  std::map<std::string, std::string, std::less<>> values_;
};

// The entries of a comma list, trimmed, without the empty ones.
std::vector<std::string_view> entries_of(std::string_view list);

// What has been made of a capacity-scheduler.xml so far.
struct Import {
  std::string_view file;
  Properties properties;
  QueueTree tree;
  std::vector<std::string> differences;
};

// Each queue gets what YARN would work out for it: a queue without `submit` is open to all.
void read_queues(Import& import);
// Needs the queues.
void read_mappings(Import& import);

}  // namespace usher::policy::yarn
