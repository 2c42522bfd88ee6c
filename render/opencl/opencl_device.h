#pragma once
#include "render/opencl/ray_programs.h"

namespace raylume::opencl {

class OpenClDevice final : public Device {
public:
    OpenClDevice(FoundDevice found, const Settings& settings);

    [[nodiscard]] const DeviceInfo& info() const override { return context_.info(); }
    [[nodiscard]] MemoryUse memory_use() const override { return {.total = info().memory_bytes}; }
    [[nodiscard]] std::int64_t constant_sphere_limit() const override;
    [[nodiscard]] double fetches_per_launch() const override { return fetches_per_launch_; }

    [[nodiscard]] std::unique_ptr<DeviceVolume> upload(Texels& texels, const rays::Frame& frame) override;
    [[nodiscard]] std::unique_ptr<DevicePool> make_pool(TexelFormat format, const Extent& size) override;
    void set_spheres(const SphereArrays& spheres) override;
    [[nodiscard]] std::unique_ptr<DeviceStore> make_store(std::size_t bytes) override;
    [[nodiscard]] std::unique_ptr<Canvas> make_canvas(int width, int height) override;
    [[nodiscard]] std::unique_ptr<Canvas> share_canvas(const WindowSurface& surface) override;
    LaunchReport cast(const Launch& launch, Canvas& canvas) override;
    void free_working_memory() override;
    [[nodiscard]] std::unique_ptr<Probes> make_probes() override;

private:
    [[nodiscard]] Variant variant_for(const Launch& launch) const;
    cl::Event queue_cast(const Launch& launch, const cl::Buffer& pixels);

    rays::Frame frame_in_transit_{};  ///< Outlives the queue, which may still read it after a failure.
    Context context_;
    RayPrograms programs_;
    double fetches_per_launch_;
    std::size_t largest_arguments_;
    cl::Buffer frame_;
    cl::Buffer fetches_;
    cl::Buffer no_spheres_;
    ReusedBuffer sphere_shapes_;
    ReusedBuffer sphere_colours_;
    ReusedBuffer means_;
};

}  // namespace raylume::opencl
