#pragma once
#include "render/device.h"

namespace raylume::test {

/// Passes every call on to a real device, for a test to change some.
class ForwardingDevice : public Device {
public:
    explicit ForwardingDevice(std::unique_ptr<Device> real) : real_(std::move(real)) {}

    [[nodiscard]] const DeviceInfo& info() const override { return real_->info(); }
    [[nodiscard]] MemoryUse memory_use() const override { return real_->memory_use(); }
    [[nodiscard]] std::int64_t constant_sphere_limit() const override { return real_->constant_sphere_limit(); }
    [[nodiscard]] double fetches_per_launch() const override { return real_->fetches_per_launch(); }
    std::unique_ptr<DeviceVolume> upload(Texels& texels, const rays::Frame& frame) override {
        return real_->upload(texels, frame);
    }
    std::unique_ptr<DevicePool> make_pool(TexelFormat format, const Extent& size) override {
        return real_->make_pool(format, size);
    }
    void set_spheres(const SphereArrays& spheres) override { real_->set_spheres(spheres); }
    bool order_spheres(DeviceStore& tree, int count) override { return real_->order_spheres(tree, count); }
    std::unique_ptr<DeviceStore> make_store(std::size_t bytes) override { return real_->make_store(bytes); }
    std::unique_ptr<Canvas> make_canvas(int width, int height) override { return real_->make_canvas(width, height); }
    std::unique_ptr<Canvas> share_canvas(const WindowSurface& surface) override { return real_->share_canvas(surface); }
    LaunchReport cast(const Launch& launch, Canvas& canvas) override { return real_->cast(launch, canvas); }
    void free_working_memory() override { real_->free_working_memory(); }
    std::unique_ptr<Probes> make_probes() override { return real_->make_probes(); }
    void load_kernel(const std::string& bytes) override { real_->load_kernel(bytes); }
    void use_builtin_kernel() override { real_->use_builtin_kernel(); }
    [[nodiscard]] std::string_view example_kernel() const override { return real_->example_kernel(); }

private:
    std::unique_ptr<Device> real_;
};

}  // namespace raylume::test
