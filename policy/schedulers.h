#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"
#include "view/queue_tree.h"
#include "view/scheduler_queues.h"

namespace usher::policy {

// From the text of YuniKorn's queues.yaml; empty text gives its built-in configuration.
// Throws std::runtime_error with "file:line:column: cause".
std::shared_ptr<const QueueTree> read_yunikorn(std::string_view text, std::string_view file);

// From processNamespaces and bypassNamespaces, which are comma-separated lists of regular expressions.
YuniKornRule::Matcher read_yunikorn_namespaces(std::string_view process, std::string_view bypass);

// For a scheduler whose queues each name their parent.
std::shared_ptr<const QueueTree> tree_of(std::span<const QueueObject> queues);
// The same, with the queue "default" that Volcano makes itself.
std::shared_ptr<const QueueTree> volcano_tree(std::span<const QueueObject> queues);

}  // namespace usher::policy
