#pragma once

#include "diagnostic/decision.h"
#include "server/log.h"
#include "server/review.h"

namespace usher::server {

// One line for a decision with a finding or a patch. It names rules and fields: messages and values would carry the
// object's contents.
void log_decision(Log& log, Webhook webhook, const Review& review, const Decision& decision);

}  // namespace usher::server
