#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "manifest/examine.h"
#include "validators/pod_groups.h"

namespace usher::inspect {

// What a text holds that may bear on the verdicts of other texts.
struct Contents {
  std::vector<std::shared_ptr<const Document>> cluster_objects;  // queues, flavors, namespaces and the like
  std::set<std::string> namespaces;
  validators::PodGroups pod_groups;
};

// Where no cluster is known, a text's queues and the like would be only a part of the truth. Then only its CRDs count.
Contents contents_of(std::string_view text, manifest::Unfinished unfinished, bool knows_cluster = true);

// A cluster object that comes with the files.
struct Brought {
  std::shared_ptr<const Document> object;
  std::string namespace_name;  // in case it names none

  auto operator<=>(const Brought&) const = default;
};

// Files that are applied together, so that a Job in one may use a queue in another. Their order does not count.
class FilesAtHand {
 public:
  void add(const std::string& file, const std::string& namespace_name, const Contents& contents);

  const std::set<std::string>& namespaces() const { return namespaces_; }
  const validators::PodGroups& pod_groups() const { return pod_groups_; }
  // The objects that the files define in only one way.
  std::vector<Brought> agreed() const;
  // Of each other object, the definition that is nearest to `path` among the folders: dev/ and prod/ may each have
  // their own queue of one name.
  std::vector<Brought> nearest_to(const std::string& path) const;

 private:
  using ByFile = std::map<std::string, Brought>;

  std::map<std::string, ByFile> definitions_;  // by collection, namespace and name
  std::set<std::string> disputed_;
  std::set<std::string> namespaces_;
  validators::PodGroups pod_groups_;
};

}  // namespace usher::inspect
