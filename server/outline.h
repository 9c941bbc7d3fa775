#pragma once

#include <string>

namespace usher::server {

// Which items of its lists an outline keeps, besides the first.
enum class Outline {
  kForAccess,   // each that could name a queue or a node label, or holds pods
  kFirstItems,  // none, but for the requester's groups
};

// Shrinks a review that is too large or too deep to be read whole, in place. Maps keep all their entries, and an item
// that is kept keeps its index. Only what lies deeper than any kind's pod template is cut off.
void cut_to_outline(std::string& review, Outline outline);

}  // namespace usher::server
