#include "view/volumes.h"

namespace usher {

PersistentVolumeClaim PersistentVolumeClaim::read(const Value& object) {
  const Value& spec = object["spec"];
  return {std::string(spec["storageClassName"].text()), std::string(spec["volumeName"].text()),
          contains(strings_of(spec["accessModes"]), "ReadWriteOncePod")};
}

PersistentVolume PersistentVolume::read(const Value& object) {
  PersistentVolume volume{std::string(object.at("spec.storageClassName").text())};
  for (const Value& term : object.at("spec.nodeAffinity.required.nodeSelectorTerms").items()) {
    volume.nodes.push_back(read_label_selector(term));
  }
  return volume;
}

StorageClass StorageClass::read(const Value& object) {
  const auto says_default = [](const Value& entry) {
    return entry.key().ends_with("/is-default-class") && entry.text() == "true";
  };
  // Every class has a provisioner, so a record without one was cut down further, and does not tell.
  StorageClass storage{.may_be_default =
                           !object["provisioner"].is_set() ||
                           std::ranges::any_of(object.at("metadata.annotations").members(), says_default)};
  for (const Value& term : object["allowedTopologies"].items()) {
    std::vector<Requirement>& requirements = storage.nodes.emplace_back();
    for (const Value& expression : term["matchLabelExpressions"].items()) {
      requirements.push_back(
          {.key = std::string(expression["key"].text()), .values = strings_of(expression["values"])});
    }
  }
  return storage;
}

}  // namespace usher
