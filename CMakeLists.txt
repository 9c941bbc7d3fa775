cmake_minimum_required(VERSION 3.25)
file(STRINGS VERSION usher_version LIMIT_COUNT 1)
project(usher VERSION ${usher_version} LANGUAGES CXX
        DESCRIPTION "Admission webhook and checker for Kubernetes batch and ML workloads")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS VERSION)

option(USHER_TESTS "Build the unit tests" ON)
option(USHER_BENCH "Build the programs of bench/" OFF)
option(USHER_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)
set(USHER_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")
option(USHER_PROFILE "Use profile-guided optimisation in a Release build with GCC" ON)

include(cmake/compiler.cmake)
if(USHER_PROFILE AND CMAKE_BUILD_TYPE STREQUAL "Release" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
   AND NOT USHER_SANITIZE AND NOT CMAKE_CROSSCOMPILING AND EXISTS ${PROJECT_SOURCE_DIR}/tests/data/cases)
  set(usher_profiled_folders base schema view scheduling workload validators)
endif()
include(cmake/libraries.cmake)

# A folder uses only those before it. usher_all links their archives, of which a program takes what it needs.
add_library(usher_all INTERFACE)
set(usher_folders base cel document schema view scheduling diagnostic workload policy validators manifest kube cluster
                  server inspect cli)
foreach(folder ${usher_folders})
  add_subdirectory(${folder})
  list(PREPEND usher_archives usher_${folder})
endforeach()
target_link_libraries(usher_all INTERFACE ${usher_archives})

if(usher_profiled_folders)
  include(cmake/profile.cmake)
endif()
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
