#include <cstdint>
#include <cstdlib>

#include "base/text.h"
#include "policy/schedulers.h"
#include "validators/queue/tree/resolve.h"

// Each line is "name parent state". However the parents are tangled, a queue that exists is never unknown.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace trees = usher::validators::trees;
  std::vector<usher::QueueObject> queues;
  for (const std::string_view line : usher::split({reinterpret_cast<const char*>(data), size}, '\n')) {
    std::vector<std::string_view> words = usher::split(line, ' ');
    words.resize(3);
    // No object's name has an underscore.
    if (words[0].find('_') != std::string_view::npos) continue;
    queues.push_back({std::string(words[0]), std::string(words[1]), std::string(words[2])});
  }
  const auto tree = usher::policy::volcano_tree(queues);
  for (const auto& queue : queues) {
    const auto placement = trees::resolve_in_volcano(tree.get(), {trees::Source::kVolcano, queue.name}, true);
    if (placement.outcome == trees::Outcome::kUnknown) std::abort();
  }
  return 0;
}
