#include "cluster/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "base/file.h"
#include "cluster/parameters.h"
#include "document/objects.h"
#include "view/custom_resource_definition.h"

namespace usher::cluster {
namespace {

// `kubectl get nodes -o yaml` writes 15 KB for each node.
constexpr std::size_t kMostFileBytes = std::size_t{1} << 30;

class FileReader {
 public:
  explicit FileReader(std::string_view namespace_name) : namespace_name_(namespace_name) {}

  void read(const std::string& file) {
    files_.push_back({file, read_file(file, kMostFileBytes)});
    const std::string& text = files_.back().text;
    has_object_ = text.find("List") != std::string::npos;  // a List may have no items
    ends_awaited_ = 0;
    try {
      read_objects(text, file);
    } catch (const std::runtime_error& error) {
      if (ends_awaited_ == 0) throw;
      throw std::runtime_error(fmt::format("{}; if the snapshot was cut short, take it again", error.what()));
    }
    // Taken for a cluster without queues, either would get every queue refused.
    if (ends_awaited_ > 0) {
      throw std::runtime_error(
          fmt::format("{}: the snapshot was cut short; take it again with `usher snapshot`", file));
    }
    if (!has_object_) throw std::runtime_error(fmt::format("{} holds no object: it is empty, or was cut short", file));
  }

  Store finish() && {
    read_parameters();
    for (const File& file : files_) {
      if (file.holds_something) continue;
      fmt::print(stderr, "usher: {} holds no object that usher reads: `usher rules --collections` lists their kinds\n",
                 printable(file.name));
    }
    const bool tells_of_kueue = has_kueue_ || is_snapshot_ || !has_other_scheduler_;
    for (const Collection* collection : collections()) {
      const bool implied = collection->implied_by_files && (tells_of_kueue || collection->group != kKueueGroup);
      if (implied && !unknown_.contains(collection->name)) store_.set_known(*collection, true);
    }
    if (is_snapshot_) store_.set_live();
    if (const std::string& problem = store_.yunikorn_problem(); !problem.empty()) throw std::runtime_error(problem);
    return std::move(store_);
  }

 private:
  struct File {
    std::string name;
    std::string text;
    bool holds_something = false;
    bool is_snapshot = false;
  };

  // Only the policies and bindings of all the files tell which objects are parameters.
  void read_parameters() {
    const std::vector<ParameterName> names = parameter_names(store_);
    if (names.empty()) return;
    for (File& file : files_) {
      document::for_each_object(file.text, file.name, [&](const Value& object) {
        // A snapshot's other objects are cut down, so an expression would miss their fields.
        const Value& parameter = file.is_snapshot ? object["object"] : object;
        file.holds_something |= put_if_parameter(store_, parameter, names, namespace_name_);
      });
    }
  }

  void read_objects(std::string_view text, const std::string& file) {
    document::for_each_object(text, file, [&](const Value& object) {
      if (object[kSnapshotEndKey].exists()) ++ends_awaited_;
      if (object["kind"].text() == kSnapshotEndKind) --ends_awaited_;
      has_object_ = has_object_ || object["kind"].exists() || object["partitions"].exists();
      if (!object["kind"].exists() && object["partitions"].exists()) {
        store_.put_yunikorn_file(text, file);
        has_other_scheduler_ = files_.back().holds_something = true;
        return;
      }
      try {
        add(object);
      } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", file, error.what()));
      }
    });
  }

  void read_snapshot_header(const Value& header) {
    is_snapshot_ = files_.back().is_snapshot = files_.back().holds_something = true;
    for (const Value& name : header["unknown"].items()) unknown_.emplace(name.string());
    const std::vector<std::string> read_whole = strings_of(header["read"]);
    for (const Collection* collection : collections()) {
      if (contains(read_whole, collection->name)) store_.set_known(*collection, true);
      for (const Value& name : header["readIn"][collection->name].items()) {
        store_.set_known_in(*collection, name.text());
      }
    }
  }

  void add(const Value& object) {
    if (object["kind"].string() == kSnapshotKind && object["apiVersion"].string() == kSnapshotApiVersion) {
      return read_snapshot_header(object);
    }
    // Taken for a cluster without queues, it would get every queue refused.
    if (object["kind"].string() == "Policy" && object["apiVersion"].string().starts_with("usher.internal/")) {
      throw std::runtime_error("this is usher's policy: give it with --policy, not --cluster");
    }
    const Collection* collection = collection_of(object);
    if (collection == nullptr) return;
    const bool is_kueue_config = collection == &KueueSettings::kCollection;
    if (!is_kueue_config && object.at("metadata.name").text().empty()) {
      if (!collection->implied_by_files) return;
      throw std::runtime_error(fmt::format("a {} has no metadata.name", collection->kind));
    }
    store_.put(*collection, object, namespace_name_);
    files_.back().holds_something = true;
    if (!collection->implied_by_files) note_that_files_hold(Store::name_of(*collection, object, namespace_name_));
    has_kueue_ |= (collection->group == kKueueGroup && collection->implied_by_files) || is_kueue_config;
    has_other_scheduler_ |= collection->kind == "Queue" || collection->name.starts_with("yunikorn");
  }

  // Files that hold one such object are taken to hold all of them, in that namespace.
  // People give the CRD of one operator, though, and not those of all.
  void note_that_files_hold(const ObjectName& name) {
    if (name.collection == &CustomResourceDefinition::kCollection) return;
    if (name.collection->scope == Collection::Scope::kNamespace) {
      store_.set_known_in(*name.collection, name.namespace_name);
    } else {
      store_.set_known(*name.collection, true);
    }
  }

  std::string_view namespace_name_;
  Store store_;
  std::set<std::string, std::less<>> unknown_;
  bool is_snapshot_ = false;
  std::vector<File> files_;
  // These two are about the file that is being read.
  bool has_object_ = false;
  int ends_awaited_ = 0;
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
