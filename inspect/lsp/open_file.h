#pragma once

#include <string>
#include <vector>

#include "inspect/json.h"
#include "inspect/lsp/workspace.h"

namespace usher::inspect::lsp {

// A text in the editor. Parameters and results are the protocol's.
class OpenFile {
 public:
  OpenFile(std::string uri, const Json& text_document);

  void change(const Json& params);
  // Judges the text. The answers below rest on the last call.
  Json diagnostics(Workspace& workspace);
  Json code_actions(const Json& params) const;
  Json hover(const Json& params) const;
  Json completion(const Json& params) const;

 private:
  void judge(Workspace& workspace);

  std::string uri_;
  std::string path_;
  std::string text_;
  Json version_;
  Surroundings judged_in_;
  std::vector<manifest::PlacedFinding> findings_;
};

}  // namespace usher::inspect::lsp
