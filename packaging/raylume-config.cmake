# find_package(raylume) gives the target raylume::raylume. It needs no other package.
include("${CMAKE_CURRENT_LIST_DIR}/raylume-targets.cmake")
