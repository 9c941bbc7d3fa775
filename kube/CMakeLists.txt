usher_library(kube LIBRARIES Boost::headers OpenSSL::SSL nlohmann_json::nlohmann_json Threads::Threads ZLIB::ZLIB
              ALONE connection.cpp)
