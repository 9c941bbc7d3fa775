#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "validators/request.h"

namespace usher::inspect::queues {

// What one source makes of a name.
struct Resolution {
  enum class Result { kPlaced, kUndetermined, kRefused };

  std::string_view source;
  std::vector<std::string> steps;
  Result result = Result::kUndetermined;
  std::string path;
  std::string message;  // why it is refused, or a warning
  std::string hint;
};

std::string_view name_of(Resolution::Result result);

// The way that the rules follow for a workload with this queue label, and what they find on it.
Resolution resolve_in_kueue(std::string_view name, std::string_view namespace_name, const ClusterView& cluster);

// One for each source that has queues. An empty name stands for a workload that names none.
std::vector<Resolution> resolve_name(std::string_view name, const User* user, std::string_view namespace_name,
                                     const validators::Context& context);

std::string resolution_text(const std::vector<Resolution>& resolutions);
std::string resolution_json(const std::vector<Resolution>& resolutions);

}  // namespace usher::inspect::queues
