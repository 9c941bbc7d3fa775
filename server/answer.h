#pragma once

#include <string>
#include <string_view>

#include "diagnostic/decision.h"
#include "server/review.h"

namespace usher::server {

bool sends_patch(const Decision& decision, Webhook webhook);

// The AdmissionReview that tells the API server, and through it the user, of a decision.
// A `caveat` says what was not checked, and becomes a warning.
std::string answer(std::string_view uid, const Decision& decision, Webhook webhook, std::string_view caveat = {});

// Admits an object that usher could not judge, and warns the user unless the mode is audit.
std::string answer_unjudged(std::string_view uid, std::string_view cause, Mode mode);

}  // namespace usher::server
