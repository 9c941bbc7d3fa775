#pragma once

#include <istream>
#include <map>
#include <string>

#include "diagnostic/finding.h"
#include "inspect/stuck/member.h"

namespace usher::inspect::audit {

// What the webhook found in one object, over all the reviews of it that were no dry runs.
struct Logged {
  std::string kind;
  std::string namespace_name;
  std::string name;
  std::string uid;  // empty in the log of release 0.2
  stuck::Seconds first_seen = 0;
  bool was_refused = false;
  std::map<std::string, Severity> rules;  // the gravest that each had
};

// The webhook's standard error, from any number of replicas. A line that comes twice counts once.
class SavedLog {
 public:
  // A line may have a prefix, as from `kubectl logs --prefix`. Throws std::runtime_error, with `name`, if there are
  // lines and none is the webhook's.
  void read(std::istream& lines, const std::string& name);
  // "-" is standard input.
  void read_file(const std::string& path);

  const std::map<std::string, Logged>& objects() const { return objects_; }

 private:
  void add_review(const Value& line);

  std::map<std::string, Logged> objects_;
};

}  // namespace usher::inspect::audit
