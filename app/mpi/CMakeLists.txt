option(RAYLUME_MPI "Build raylume-mpi when MPI is found" ON)
if(RAYLUME_MPI)
    find_package(MPI COMPONENTS C)
endif()
if(NOT RAYLUME_MPI OR NOT MPI_C_FOUND)
    return()
endif()

add_executable(raylume-mpi main.cpp mpi_team.cpp)
raylume_configure(raylume-mpi)
add_dependencies(raylume-mpi raylume_imaging)
target_link_libraries(raylume-mpi PRIVATE raylume_ranks MPI::MPI_C)
# MPI 3 removed the C++ bindings, and Open MPI 5 has no library for them.
target_compile_definitions(raylume-mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
