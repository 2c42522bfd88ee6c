#pragma once
#include <optional>

#include "render/device.h"
#include "render/gl/workshop.h"

namespace raylume::gl {

class GlDevice final : public Device {
public:
    GlDevice(std::unique_ptr<Context> context, DeviceInfo info);

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }
    [[nodiscard]] MemoryUse memory_use() const override;
    [[nodiscard]] std::int64_t constant_sphere_limit() const override { return constant_spheres_on(info_); }
    [[nodiscard]] double fetches_per_launch() const override;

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
    void merge_tables(const Launch& launch, FrameBlock& block);
    void bind_scene(const Launch& launch);
    void bind_means(const rays::Frame& frame);
    LaunchReport launch_and_wait(const Launch& launch);

    std::unique_ptr<Context> context_;
    DeviceInfo info_;
    std::optional<Workshop> workshop_;
    std::optional<Buffer> tally_;
    std::optional<Buffer> sphere_shapes_;
    std::optional<Buffer> sphere_colours_;
    std::optional<Buffer> merged_tables_;
    std::vector<std::uint64_t> merged_versions_;
    std::optional<Texture> means_;
};

}  // namespace raylume::gl
