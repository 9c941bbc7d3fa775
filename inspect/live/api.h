#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cluster/reader.h"

namespace usher::inspect::live {

// All that `why` and `audit` ask of an API server, so that a test can answer from a text. Each function does what
// cluster::Reader's of the same name does.
class Api {
 public:
  using Visitor = cluster::Reader::Visitor;
  using CollectionVisitor = std::function<void(const Collection&, const Value*)>;

  virtual ~Api() = default;

  virtual std::string default_namespace() const = 0;
  virtual cluster::Store read_store(std::vector<cluster::Gap>& gaps, const cluster::ReadScope& scope,
                                    const CollectionVisitor& visit) = 0;
  virtual std::optional<cluster::Gap> list(const Kind& kind, const std::string& namespace_name,
                                           const std::function<void()>& begin, const Visitor& visit) = 0;
  virtual std::optional<Document> get(const Kind& kind, const std::string& namespace_name, const std::string& name) = 0;
  virtual std::vector<std::string> short_names_of(const Kind& kind) = 0;
};

class ApiServer final : public Api {
 public:
  explicit ApiServer(cluster::Reader& reader) : reader_(reader) {}

  std::string default_namespace() const override { return reader_.default_namespace(); }
  cluster::Store read_store(std::vector<cluster::Gap>& gaps, const cluster::ReadScope& scope,
                            const CollectionVisitor& visit) override {
    return reader_.read_store(gaps, scope, visit);
  }
  std::optional<cluster::Gap> list(const Kind& kind, const std::string& namespace_name,
                                   const std::function<void()>& begin, const Visitor& visit) override {
    return reader_.list(reader_.query_of(kind, namespace_name), begin, visit);
  }
  std::optional<Document> get(const Kind& kind, const std::string& namespace_name, const std::string& name) override {
    return reader_.get(kind, namespace_name, name);
  }
  std::vector<std::string> short_names_of(const Kind& kind) override { return reader_.short_names_of(kind); }

 private:
  cluster::Reader& reader_;
};

}  // namespace usher::inspect::live
