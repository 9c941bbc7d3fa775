#pragma once

#include "document/setting.h"

namespace usher::policy {

using document::Position;
using document::position_in;
using document::read_settings;
using document::Setting;
using document::suggestion;

}  // namespace usher::policy
