cmake_minimum_required(VERSION 3.25)
file(STRINGS VERSION usher_version LIMIT_COUNT 1)
project(usher VERSION ${usher_version} LANGUAGES CXX
        DESCRIPTION "Admission webhook and checker for Kubernetes batch and ML workloads")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS VERSION)

option(USHER_TESTS "Build the unit tests" ON)
option(USHER_BENCH "Build the programs of bench/" OFF)
option(USHER_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)
set(USHER_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

include(cmake/compiler.cmake)
include(cmake/libraries.cmake)

foreach(folder model document validators manifest policy kube cluster server cli)
  add_subdirectory(${folder})
endforeach()

if(USHER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(USHER_BENCH)
  add_subdirectory(bench)
endif()
if(USHER_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
include(cmake/package.cmake)
