#pragma once

// What every rule file needs.

#include <fmt/core.h>

#include <algorithm>

#include "model/keys.h"
#include "model/text.h"
#include "validators/report.h"
#include "validators/rule.h"
#include "validators/subject.h"

namespace usher::validators {

namespace keys = model::keys;
using model::count_of;
using model::list_of;
using model::Metadata;
using model::PodSet;
using model::quote;
using model::Repair;
using model::Severity;
using model::StringMap;
using model::Value;

}  // namespace usher::validators
