#include <array>
#include <cstdint>
#include <stdexcept>

#include "validators/load_policy.h"
#include "validators/queue/tree/resolve.h"

// A policy is refused with a message, or it loads and answers.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  usher::Policy policy;
  try {
    policy = usher::validators::load_policy(text, "policy");
  } catch (const std::runtime_error&) {
    return 0;
  }
  const usher::User user{"a.b", {"system:authenticated", "ml"}};
  for (const std::string_view name : std::array<std::string_view, 5>{"", "a", "root", "a.b.c", text.substr(0, 24)}) {
    for (const usher::User* who : std::array<const usher::User*, 2>{&user, nullptr}) {
      std::vector<std::string> steps;
      usher::validators::trees::resolve_in_policy(policy.queues.tree.get(),
                                                  {.name = name, .user = who, .namespace_name = "ml", .steps = &steps});
    }
  }
  return 0;
}
