#include "inspect/lsp/server.h"

#include <fmt/core.h>

#include <array>
#include <map>
#include <optional>
#include <stdexcept>

#include "base/text.h"
#include "base/version.h"
#include "inspect/lsp/open_file.h"

namespace usher::inspect::lsp {
namespace {

// The codes of JSON-RPC.
constexpr int kParseError = -32700;
constexpr int kInvalidRequest = -32600;
constexpr int kMethodNotFound = -32601;
constexpr int kInvalidParams = -32602;

// Nothing at the end of the input.
std::optional<std::string> read_message(std::istream& in) {
  constexpr std::int64_t kMostBytes = std::int64_t{128} << 20;
  constexpr std::string_view kLength = "content-length:";
  std::optional<std::int64_t> length;
  std::array<char, 1024> line{};
  while (in.getline(line.data(), line.size()) && !trim(line.data()).empty()) {
    const std::string header = lower(line.data());
    if (header.starts_with(kLength)) length = parse_integer(trim(std::string_view(header).substr(kLength.size())));
  }
  if (in.eof()) return std::nullopt;
  if (!in || !length || *length < 0 || *length > kMostBytes) {
    throw std::runtime_error(
        fmt::format("a message of the editor needs a Content-Length of at most {} bytes", kMostBytes));
  }
  std::string body(static_cast<std::size_t>(*length), '\0');
  return in.read(body.data(), *length) ? std::optional(std::move(body)) : std::nullopt;
}

// Discarded if it is no JSON, or nested so deeply that copying it would overflow the stack.
Json parse_message(const std::string& body) {
  constexpr int kMostLevels = 100;
  bool is_too_deep = false;
  const auto keeps = [&](int depth, Json::parse_event_t, Json&) {
    return !(is_too_deep = is_too_deep || depth > kMostLevels);
  };
  Json message = Json::parse(body, keeps, false);
  return is_too_deep ? Json(Json::value_t::discarded) : message;
}

Json introduction() {
  constexpr int kIncrementalChanges = 2;
  Json capabilities;
  capabilities["textDocumentSync"] = {{"openClose", true}, {"change", kIncrementalChanges}, {"save", true}};
  capabilities["codeActionProvider"]["codeActionKinds"] = Json::array({"quickfix", "source.fixAll.usher"});
  capabilities["hoverProvider"] = true;
  capabilities["completionProvider"]["triggerCharacters"] = Json::array({" ", "\""});
  return {{"capabilities", capabilities}, {"serverInfo", {{"name", "usher"}, {"version", version()}}}};
}

class Session {
 public:
  Session(const Settings& flags, std::ostream& out) : workspace_(flags), out_(out) {}

  void handle(const Json& message) {
    if (!message.is_object()) return refuse(nullptr, kParseError, "the message is no JSON object");
    if (!message.contains("method")) return;  // an answer, and usher asks nothing
    static const Json no_params = Json::object();
    const Json& params = message.contains("params") ? message["params"] : no_params;
    try {
      const std::string method = message["method"].get<std::string>();
      message.contains("id") ? answer(message["id"], method, params) : take_notice(method, params);
    } catch (const std::exception& error) {
      if (message.contains("id")) return refuse(message["id"], kInvalidParams, error.what());
      fmt::print(stderr, "usher: {}\n", printable(error.what()));
    }
  }

  bool is_shut_down = false;
  bool has_ended = false;

 private:
  static std::string uri_in(const Json& params) { return params.at("textDocument").at("uri").get<std::string>(); }

  OpenFile& file_of(const Json& params) {
    const auto file = files_.find(uri_in(params));
    if (file == files_.end()) throw std::runtime_error(fmt::format("{} is not open", quote(uri_in(params))));
    return file->second;
  }

  void send(Json message) {
    message["jsonrpc"] = "2.0";
    const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
    out_ << fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body) << std::flush;
  }

  void refuse(const Json& id, int code, std::string_view cause) {
    send({{"id", id}, {"error", {{"code", code}, {"message", cause}}}});
  }

  void answer(const Json& id, const std::string& method, const Json& params) {
    if (is_shut_down) return refuse(id, kInvalidRequest, "the server is shut down");
    const auto reply = [&](Json result) { send({{"id", id}, {"result", std::move(result)}}); };
    is_shut_down = method == "shutdown";
    if (is_shut_down) return reply(nullptr);
    if (method == "initialize") return reply(introduction());
    if (method == "textDocument/codeAction") return reply(file_of(params).code_actions(params));
    if (method == "textDocument/hover") return reply(file_of(params).hover(params));
    if (method == "textDocument/completion") return reply(file_of(params).completion(params));
    refuse(id, kMethodNotFound, fmt::format("usher has no method {}", quote(method)));
  }

  void take_notice(const std::string& method, const Json& params) {
    if (method == "exit") {
      has_ended = true;
    } else if (method == "textDocument/didOpen") {
      workspace_.forget_files();
      const std::string uri = uri_in(params);
      publish(
          files_.insert_or_assign(uri, OpenFile(uri, params["textDocument"])).first->second.diagnostics(workspace_));
    } else if (method == "textDocument/didChange") {
      file_of(params).change(params);
      workspace_.is_stale() ? judge_all_afresh() : publish(file_of(params).diagnostics(workspace_));
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      judge_all_afresh();
    } else if (method == "textDocument/didClose") {
      files_.erase(uri_in(params));
      publish({{"uri", uri_in(params)}, {"diagnostics", Json::array()}});
    }
  }

  void publish(Json params) { send({{"method", "textDocument/publishDiagnostics"}, {"params", std::move(params)}}); }

  void judge_all_afresh() {
    workspace_.forget_files();
    for (auto& [uri, file] : files_) publish(file.diagnostics(workspace_));
  }

  Workspace workspace_;
  std::map<std::string, OpenFile> files_;  // by URI
  std::ostream& out_;
};

}  // namespace

bool serve(const Settings& flags, std::istream& in, std::ostream& out) {
  Session session(flags, out);
  while (!session.has_ended) {
    const std::optional<std::string> body = read_message(in);
    if (!body) break;
    session.handle(parse_message(*body));
  }
  return session.is_shut_down;
}

}  // namespace usher::inspect::lsp
