#include <array>
#include <cstdint>
#include <stdexcept>

#include "policy/schedulers.h"
#include "validators/queue/tree/resolve.h"

// A queues.yaml is refused with a message, or it loads and answers.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace trees = usher::validators::trees;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  usher::ClusterView cluster;
  try {
    cluster.yunikorn = usher::policy::read_yunikorn(text, "queues.yaml");
  } catch (const std::runtime_error&) {
    return 0;
  }
  const usher::User user{"a.b", {"ml"}};
  for (const std::string_view name : std::array<std::string_view, 5>{"", "a", "root", "root.a.b", text.substr(0, 24)}) {
    for (const usher::User* who : std::array<const usher::User*, 2>{&user, nullptr}) {
      trees::resolve_in_yunikorn(
          cluster, {.source = trees::Source::kYuniKorn, .name = name, .user = who, .namespace_name = "ml"});
    }
  }
  return 0;
}
