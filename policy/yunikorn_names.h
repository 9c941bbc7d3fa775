#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policy/setting.h"
#include "view/queue_rules.h"

// How YuniKorn reads the names of users and groups. It drops an entry with a character that it does not expect.
namespace usher::policy {

// Adds those whom an ACL ("users groups") admits. Returns the entries that YuniKorn drops.
std::vector<std::string> read_yunikorn_acl(const Setting& acl, AccessList& into);

// For a rule's filter. Null for an empty list; it answers kUnknown for a regular expression that usher cannot run.
YuniKornRule::Matcher read_yunikorn_filter(const Setting& list, bool of_users);

}  // namespace usher::policy
