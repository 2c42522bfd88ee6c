# Built only when named: cmake --build build --target embree_peer
find_path(EMBREE_INCLUDE embree3/rtcore.h)
find_library(EMBREE_LIBRARY embree3)
if(EMBREE_INCLUDE AND EMBREE_LIBRARY)
    add_executable(embree_peer EXCLUDE_FROM_ALL embree_peer.cpp)
    raylume_configure(embree_peer)
    target_include_directories(embree_peer SYSTEM PRIVATE ${EMBREE_INCLUDE})
    target_link_libraries(embree_peer PRIVATE raylume_cpu ${EMBREE_LIBRARY})
endif()
