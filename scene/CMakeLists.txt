raylume_library(raylume_scene *.cpp erasing/*.cpp)
target_link_libraries(raylume_scene PUBLIC glm::glm fmt::fmt TBB::tbb Threads::Threads)
