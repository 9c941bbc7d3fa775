#pragma once

#include "diagnostic/decision.h"
#include "server/log.h"
#include "server/review.h"

namespace usher::server {

// One line for a decision with a finding or a patch. It names rules and fields. Messages quote the object, so they are
// logged only on request.
void log_decision(Log& log, Webhook webhook, const Review& review, const Decision& decision, bool with_messages);

}  // namespace usher::server
