#pragma once
#include <memory>
#include <string>

#include "cuda/driver.h"
#include "cuda/kernels.h"

namespace raylume::cuda {

/// A module of the user's, loaded on the current device. cuda/examples/raylume_kernel.h has its side of the interface.
class UserKernel {
public:
    /// Throws DeviceError if the bytes do not load, or the module does not keep to the interface.
    explicit UserKernel(const std::string& bytes);

    /// Queues what launch_cast() would, without counting fetches.
    void launch(const rays::Frame& frame, const Bindings& bindings, const Target& target, cudaStream_t stream) const;

private:
    struct Unload {
        void operator()(CUmodule module) const noexcept { Driver::get().unload_module(module); }
    };

    struct Variable {
        void* address = nullptr;  ///< Null if the module has none by that name.
        std::size_t bytes = 0;
    };

    void load(const std::string& bytes);
    [[nodiscard]] Variable find_variable(const char* name) const;
    void check_render_function() const;
    void write_constants(const rays::Frame& frame, const Bindings& bindings, cudaStream_t stream) const;

    const Driver& driver_ = Driver::get();
    std::unique_ptr<CUmod_st, Unload> module_;
    CUfunction render_ = nullptr;
    Variable inverse_view_;
    Variable spheres_;
};

/// Averages the frame's rows of `target.pixels` into the pixels' means, and stores the means in their place.
void launch_average_samples(const rays::Frame& frame, const Target& target, cudaStream_t stream);

}  // namespace raylume::cuda
