#pragma once

// What every rule file needs.

#include <fmt/core.h>

#include <algorithm>

#include "model/keys.h"
#include "model/report.h"
#include "model/text.h"
#include "validators/rule.h"
#include "validators/subject.h"

namespace usher::validators {

namespace keys = model::keys;
using model::count_of;
using model::entry_line;
using model::error_if;
using model::list_of;
using model::Metadata;
using model::name_pods;
using model::PodSet;
using model::queued_metadata;
using model::quote;
using model::Severity;
using model::StringMap;
using model::Value;

}  // namespace usher::validators
