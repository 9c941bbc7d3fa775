usher_library(server LIBRARIES Boost::headers OpenSSL::SSL prometheus-cpp::core Threads::Threads
              ALONE connection.cpp http.cpp server.cpp tls.cpp worker.cpp)
