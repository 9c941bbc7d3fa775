#include "server/http.h"

#include <fmt/compile.h>

#include <utility>

#include <boost/beast/core/string.hpp>
#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>

#include "base/json.h"
#include "base/text.h"
#include "server/options.h"

namespace usher::server {

namespace beast = boost::beast;
namespace http = beast::http;

HttpResponse refusal(unsigned status, ErrorReason fault, std::string_view reason) {
  return {.status = status, .body = printable(reason) + '\n', .fault = fault};
}

HttpResponse try_again(ErrorReason fault, std::string_view reason) {
  HttpResponse response = refusal(429, fault, reason);
  response.more_headers = "Retry-After: 1\r\n";
  return response;
}

std::string serialize(const HttpResponse& response, const HttpRequest& request, bool keep_alive) {
  std::string out;
  out.reserve(200 + response.body.size());
  fmt::format_to(std::back_inserter(out), FMT_COMPILE("HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\n"),
                 response.status, std::string_view(http::obsolete_reason(http::int_to_status(response.status))),
                 response.content_type, response.body.size());
  out.append(response.more_headers).append(keep_alive ? "\r\n" : "Connection: close\r\n\r\n");
  if (request.method != "HEAD") out += response.body;
  return out;
}

// Beast's parser without its container of fields, of which usher reads two.
class RequestParser::Reader final : public http::basic_parser<true> {
 public:
  Reader(std::size_t largest_body, MemoryBudget& budget)
      : largest_body_(largest_body), budget_(budget), lease_(budget) {
    eager(true);
    header_limit(Limits::kHeaderSize);
    body_limit(largest_body);
  }

  std::size_t feed(std::string_view bytes) {
    beast::error_code error;
    const std::size_t taken = put(boost::asio::buffer(bytes.data(), bytes.size()), error);
    if (error == http::error::need_more) {
      // Beast sets no bound on the line that starts a chunk, or on trailers.
      if (bytes.size() - taken > Limits::kHeaderSize) reject(http::error::header_limit);
    } else if (error) {
      reject(error);
    }
    return taken;
  }

  HttpRequest request;
  std::optional<HttpResponse> rejection;
  bool expects_continue = false;

 private:
  void reject(beast::error_code error) {
    if (error == http::error::header_limit) {
      rejection = refusal(431, ErrorReason::kHeaderTooLarge,
                          fmt::format("the headers are larger than the limit of {} bytes", Limits::kHeaderSize));
    } else if (error == http::error::body_limit) {
      rejection = refusal(413, ErrorReason::kBodyTooLarge,
                          fmt::format("the body is larger than the limit of {} bytes", largest_body_));
    } else if (error == http::error::bad_alloc) {
      rejection =
          try_again(ErrorReason::kMemoryLimit, "other requests hold the memory that this body needs; try again");
    } else {
      rejection = refusal(400, ErrorReason::kBadRequest, fmt::format("invalid HTTP request: {}", error.message()));
    }
    std::string().swap(request.body);
    lease_.release();
  }

  static MemoryBudget::Use use_for(std::size_t size) {
    return size > kUsualReviewSize ? MemoryBudget::Use::kLargeBody : MemoryBudget::Use::kUsualBody;
  }

  // Bytes count as they arrive, so that a client gets no memory by merely announcing a body.
  std::size_t append(std::string_view bytes, beast::error_code& error) {
    const std::size_t size = request.body.size() + bytes.size();
    if (!lease_.grow(bytes.size(), use_for(std::max(size, announced_)))) {
      error = http::error::bad_alloc;
      return 0;
    }
    // Untouched pages cost nothing, whereas growing step by step would hold two copies.
    if (announced_ == 0 && size > kUsualReviewSize) request.body.reserve(largest_body_ + JsonReader::kPadding);
    request.body += bytes;
    return bytes.size();
  }

  void on_request_impl(http::verb, beast::string_view method, beast::string_view target, int version,
                       beast::error_code&) override {
    request.method = method;
    request.path = target.substr(0, target.find('?'));
    request.keep_alive = version >= 11;
  }

  void on_field_impl(http::field field, beast::string_view, beast::string_view value, beast::error_code&) override {
    if (field == http::field::content_type) {
      request.is_json = beast::iequals(trim(value.substr(0, value.find(';'))), "application/json");
    } else if (field == http::field::expect) {
      expects_continue = beast::iequals(value, "100-continue");
    }
  }

  void on_body_init_impl(const boost::optional<std::uint64_t>& length, beast::error_code& error) override {
    if (!length) return;
    announced_ = *length;
    if (budget_.has_room(announced_, use_for(announced_))) {
      request.body.reserve(announced_ + JsonReader::kPadding);
    } else {
      error = http::error::bad_alloc;
    }
  }

  std::size_t on_body_impl(beast::string_view bytes, beast::error_code& error) override { return append(bytes, error); }

  std::size_t on_chunk_body_impl(std::uint64_t, beast::string_view bytes, beast::error_code& error) override {
    return append(bytes, error);
  }

  void on_finish_impl(beast::error_code&) override { request.keep_alive = request.keep_alive && keep_alive(); }
  void on_response_impl(int, beast::string_view, int, beast::error_code&) override {}
  void on_header_impl(beast::error_code&) override {}
  void on_chunk_header_impl(std::uint64_t, beast::string_view, beast::error_code&) override {}

  std::size_t largest_body_;
  std::size_t announced_ = 0;
  MemoryBudget& budget_;
  MemoryLease lease_;
};

RequestParser::RequestParser(std::size_t body_limit, MemoryBudget& budget)
    : reader_(std::make_unique<Reader>(body_limit, budget)) {}

RequestParser::~RequestParser() = default;

std::size_t RequestParser::feed(std::string_view bytes) { return reader_->feed(bytes); }

bool RequestParser::wants_more() const { return !reader_->rejection && !reader_->is_done(); }

bool RequestParser::owes_continue() {
  return reader_->is_header_done() && std::exchange(reader_->expects_continue, false);
}

std::optional<HttpResponse>& RequestParser::rejection() { return reader_->rejection; }

HttpRequest& RequestParser::request() { return reader_->request; }

}  // namespace usher::server
