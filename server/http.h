#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "server/error_reason.h"
#include "server/memory.h"

namespace usher::server {

struct HttpRequest {
  std::string method;
  std::string path;  // without the query
  bool is_json = false;
  bool keep_alive = false;
  std::string body;
};

struct HttpResponse {
  unsigned status = 200;
  std::string body;
  std::string_view content_type = "text/plain; charset=utf-8";
  std::string_view more_headers;     // whole lines
  std::optional<ErrorReason> fault;  // to report, with the body as its detail
};

// A response that says in one line why the request was not served.
HttpResponse refusal(unsigned status, ErrorReason fault, std::string_view reason);
// The API server answers a 429 by trying again, until its timeout.
HttpResponse try_again(ErrorReason fault, std::string_view reason);

std::string serialize(const HttpResponse& response, const HttpRequest& request, bool keep_alive);

// Reads one request from bytes as they come. Its body counts against the budget for as long as the parser lives.
class RequestParser {
 public:
  RequestParser(std::size_t body_limit, MemoryBudget& budget);
  ~RequestParser();

  // Returns how many bytes it took. The others must be given again, with whatever follows them.
  std::size_t feed(std::string_view bytes);

  bool wants_more() const;
  // True once, if the client waits for "100 Continue" before it sends the body.
  bool owes_continue();
  // Set where the request is malformed or past a limit.
  std::optional<HttpResponse>& rejection();
  HttpRequest& request();

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

}  // namespace usher::server
