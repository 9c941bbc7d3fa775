#include "validators/advice/help.h"

#include "base/text.h"

namespace usher::validators {

std::string help_line(std::string_view help) {
  constexpr std::size_t kLongest = 300;
  return printable(shorten(trim(help), kLongest));
}

std::string help_for(const Subject& subject) {
  std::string_view help;
  const auto offer = [&](std::string_view text) { help = help.empty() ? trim(text) : help; };
  const KueueChain& chain = subject.kueue();
  if (chain.local_queue != nullptr) offer(chain.local_queue->help);
  if (chain.cluster_queue != nullptr) offer(chain.cluster_queue->help);
  for (const Placement& placement : subject.placements()) {
    for (const Queue* queue = placement.queue; queue != nullptr; queue = queue->parent) offer(queue->help);
  }
  offer(subject.policy.help);
  return help_line(help);
}

}  // namespace usher::validators
