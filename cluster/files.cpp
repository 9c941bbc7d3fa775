#include "cluster/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "manifest/objects.h"
#include "model/file.h"

namespace usher::cluster {
namespace {

// `kubectl get nodes -o yaml` writes 15 KB for each node.
constexpr std::size_t kMostFileBytes = std::size_t{1} << 30;

class FileReader {
 public:
  explicit FileReader(std::string_view namespace_name) : namespace_name_(namespace_name) {}

  void read(const std::string& file) {
    const std::string text = model::read_file(file, kMostFileBytes);
    manifest::for_each_object(text, file, [&](const model::Value& object) {
      if (!object["kind"].exists() && object["partitions"].exists()) {
        store_.put_yunikorn_file(text, file);
        has_other_scheduler_ = true;
        return;
      }
      try {
        add(object);
      } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", file, error.what()));
      }
    });
  }

  Store finish() && {
    const bool tells_of_kueue = has_kueue_ || is_snapshot_ || !has_other_scheduler_;
    for (const CollectionInfo& collection : collections()) {
      store_.set_known(collection.id, !unknown_[collection.id] && (tells_of_kueue || collection.group != kKueueGroup));
    }
    if (is_snapshot_) store_.set_live();
    if (const std::string& problem = store_.yunikorn_problem(); !problem.empty()) throw std::runtime_error(problem);
    return std::move(store_);
  }

 private:
  void add(const model::Value& object) {
    if (object["kind"].string() == kSnapshotKind && object["apiVersion"].string() == kSnapshotApiVersion) {
      is_snapshot_ = true;
      for (const model::Value& name : object["unknown"].items()) {
        const auto found = std::ranges::find(collections(), name.string(), &CollectionInfo::name);
        if (found != collections().end()) unknown_[found->id] = true;
      }
      return;
    }
    // Taken for a cluster without queues, it would get every queue refused.
    if (object["kind"].string() == "Policy" && object["apiVersion"].string().starts_with("usher.internal/")) {
      throw std::runtime_error("this is usher's policy: give it with --policy, not --cluster");
    }
    const std::optional<Collection> collection = collection_of(object);
    if (!collection) return;
    if (collection != Collection::kKueueConfig && object.at("metadata.name").text().empty()) {
      throw std::runtime_error(fmt::format("a {} has no metadata.name", info(*collection).kind));
    }
    store_.put(*collection, object, namespace_name_);
    has_kueue_ |= info(*collection).group == kKueueGroup || collection == Collection::kKueueConfig;
    has_other_scheduler_ |= collection == Collection::kVolcanoQueues || collection == Collection::kYuniKornDefaults ||
                            collection == Collection::kYuniKornConfigs;
  }

  std::string_view namespace_name_;
  Store store_;
  PerCollection<bool> unknown_;
  bool is_snapshot_ = false;
  bool has_kueue_ = false;
  bool has_other_scheduler_ = false;
};

}  // namespace

Store read_files(std::span<const std::string> files, std::string_view namespace_name) {
  FileReader reader(namespace_name);
  for (const std::string& file : files) reader.read(file);
  return std::move(reader).finish();
}

}  // namespace usher::cluster
