#include "validators/topology/shortfall.h"

#include "scheduling/new_nodes.h"
#include "scheduling/node_shortage.h"
#include "validators/node/tolerations.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

std::string what_is_short(const scheduling::Shortfall& shortfall) {
  using enum scheduling::Shortfall::Kind;
  const std::string flavor = quote(shortfall.flavor->name);
  const std::string level = printable(shortfall.level);
  switch (shortfall.kind) {
    case kFlavor:
      return fmt::format("the nodes of flavor {} hold only {} of these {} pods", flavor, shortfall.held,
                         shortfall.needed);
    case kDomain:
      return fmt::format(
          "no {} holds {} of these pods (the largest holds {}){}", level, shortfall.needed, shortfall.held,
          shortfall.wider_level.empty() ? "" : fmt::format("; one {} does", printable(shortfall.wider_level)));
    case kSlice:
      return fmt::format("no {} holds a slice of {} of these pods (the largest holds {})", level, shortfall.needed,
                         shortfall.most_in_slice);
    case kLeaderOnOneNode: return fmt::format("no node of flavor {} holds the leader and its workers together", flavor);
    case kWithLikePods:
      return fmt::format("with the other pod sets it needs room for {} such pods, and the nodes of flavor {} hold {}",
                         shortfall.needed, flavor, shortfall.held);
    case kWithUnlikePods:
      return fmt::format(
          "with the other pod sets it needs {} {} on the nodes of flavor {} that it can use, and they have {}",
          shortfall.wanted.amount.text(), printable(shortfall.wanted.name), flavor, shortfall.offered.text());
    case kNoNode: break;
  }
  return fmt::format("no node of flavor {} can take even one of these pods", flavor);
}

std::string why_no_node(const scheduling::NodeShortage& shortage) {
  using enum scheduling::NodeShortage::Kind;
  if (shortage.kind == kNoNodes) return "it has no nodes today";
  if (shortage.kind == kNotSelected) return "their nodeSelector or affinity rules out each one";
  if (shortage.kind == kTainted) return "they do not tolerate the taint " + describe(*shortage.taint);
  return fmt::format(
      "each requests {} {}, and {}", shortage.needed.amount.text(), printable(shortage.needed.name),
      shortage.kind == kNotOffered ? "no node has any" : "the largest node has " + shortage.largest.text());
}

}  // namespace

std::string describe(const Subject& subject, const scheduling::Shortfall& shortfall) {
  std::string text = what_is_short(shortfall);
  if (shortfall.held == 0) {
    if (const auto shortage = node_shortage_in(subject.fitting(), *shortfall.pods, *shortfall.flavor))
      text += ": " + why_no_node(*shortage);
  }
  if (shortfall.by_order_of_flavors) text += "; Kueue tries no flavors with more room for the whole workload";
  if (could_make_node_with(subject.fitting().supply(), shortfall.flavor->flavor->node_labels))
    text += "; a pool could add nodes, but under a topology Kueue asks for none without a provisioning admission check";
  return text;
}

}  // namespace usher::validators
