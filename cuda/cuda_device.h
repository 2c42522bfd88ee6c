#pragma once
#include "cuda/cuda_canvas.h"
#include "cuda/kernels.h"
#include "cuda/user_kernel.h"
#include "render/device.h"

namespace raylume::cuda {

class CudaDevice final : public Device {
public:
    /// Makes the device current on this thread.
    explicit CudaDevice(DeviceInfo info);

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }
    [[nodiscard]] MemoryUse memory_use() const override;
    [[nodiscard]] std::int64_t constant_sphere_limit() const override { return most_constant_spheres; }
    [[nodiscard]] double fetches_per_launch() const override;
    [[nodiscard]] std::unique_ptr<DeviceVolume> upload(Texels& texels, const rays::Frame& frame) override;
    [[nodiscard]] std::unique_ptr<DevicePool> make_pool(TexelFormat format, const Extent& size) override;
    void set_spheres(const SphereArrays& spheres) override;
    bool order_spheres(DeviceStore& tree, int count) override;
    [[nodiscard]] std::unique_ptr<DeviceStore> make_store(std::size_t bytes) override;
    [[nodiscard]] std::unique_ptr<Canvas> make_canvas(int width, int height) override;
    [[nodiscard]] std::unique_ptr<Canvas> share_canvas(const WindowSurface& surface) override;
    LaunchReport cast(const Launch& launch, Canvas& canvas) override;
    void free_working_memory() override;
    [[nodiscard]] std::unique_ptr<Probes> make_probes() override;
    void load_kernel(const std::string& bytes) override { user_kernel_ = std::make_unique<UserKernel>(bytes); }
    void use_builtin_kernel() override { user_kernel_.reset(); }
    [[nodiscard]] std::string_view example_kernel() const override;

private:
    [[nodiscard]] Bindings bindings_for(const Launch& launch) const;

    DeviceInfo info_;
    Stream stream_;
    Event started_;
    Event finished_;
    Staging staging_;
    Buffer<glm::vec4> sphere_shapes_;
    Buffer<glm::vec4> sphere_colours_;
    std::uint64_t spheres_version_ = 0;
    Buffer<float4> means_;
    std::size_t usual_stack_bytes_ = 0;
    Buffer<unsigned long long> fetches_;
    std::unique_ptr<UserKernel> user_kernel_;
};

}  // namespace raylume::cuda
