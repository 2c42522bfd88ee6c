#include "render/gl/gl_device.h"

#include <fmt/format.h>

#include <algorithm>

#include "render/gl/driver.h"
#include "render/gl/gl_canvas.h"
#include "render/gl/gl_pool.h"
#include "render/gl/gl_probes.h"
#include "render/gl/gl_volume.h"
#include "scene/error.h"

namespace raylume::gl {
namespace {

/// As in shaders/cast.comp.
struct Tally {
    std::uint32_t fetches_low = 0;
    std::uint32_t fetches_high = 0;
    std::uint32_t loops_cut_short = 0;
    std::uint32_t padding = 0;
};

class GlStore final : public DeviceStore {
public:
    GlStore(Context& context, std::size_t bytes)
        : context_(context), buffer_(context, bytes, "allocating a buffer", GL_DYNAMIC_COPY) {}

    void write(std::span<const std::byte> bytes, std::size_t offset) override {
        context_.run([&] { buffer_.write(bytes, offset); });
    }
    void read(std::span<std::byte> bytes, std::size_t offset) const override {
        context_.run([&] { buffer_.read(bytes, offset); });
    }
    [[nodiscard]] std::size_t bytes() const override { return buffer_.bytes(); }

    [[nodiscard]] GLuint name() const { return buffer_.name(); }

private:
    Context& context_;
    Buffer buffer_;
};

void check_buffer_size(const DeviceInfo& device, std::size_t bytes) {
    GLint64 most_bytes = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &most_bytes);
    if (std::cmp_greater(bytes, most_bytes)) {
        throw OutOfDeviceMemory(fmt::format("a buffer of {} MiB is too large for {}, which takes {} MiB", bytes >> 20U,
                                            device.name, most_bytes >> 20));
    }
}

const LayerTexture& texture_of(const Launch& launch, std::size_t layer) {
    const auto* pool = dynamic_cast<const GlPool*>(launch.volumes[layer]);
    return pool != nullptr ? pool->texture() : static_cast<const GlVolume&>(*launch.volumes[layer]).texture();
}

LayerAccess bind_layer(const Launch& launch, std::size_t layer) {
    const auto* volume = dynamic_cast<const GlVolume*>(launch.volumes[layer]);
    const auto unit = static_cast<int>(layer);
    return volume != nullptr ? volume->bind(unit) : texture_of(launch, layer).bind(unit);
}

void check_room_for_pages(const DeviceInfo& device) {
    constexpr int blocks = FIRST_RAY_STORE + STORE_PAGES + 1;
    const int most =
        std::min(integer(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS), integer(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS));
    if (most < blocks) {
        throw DeviceError(
            fmt::format("bricks need {} storage blocks, and the OpenGL driver of {} has {}; use another back end",
                        blocks, device.name, most));
    }
}

}  // namespace

GlDevice::GlDevice(std::unique_ptr<Context> context, DeviceInfo info)
    : context_(std::move(context)), info_(std::move(info)) {
    context_->run([&] {
        workshop_.emplace(*context_, info_);
        tally_.emplace(*context_, sizeof(Tally), "allocating the count of fetches", GL_DYNAMIC_COPY);
    });
    set_spheres({});
}

MemoryUse GlDevice::memory_use() const {
    MemoryUse use{.total = info_.memory_bytes};
    if (use.total > 0) context_->run([&] { use.used = use.total - std::min(free_memory(), use.total); });
    return use;
}

double GlDevice::fetches_per_launch() const {
    // What a quarter of a second allows. Few drivers count their multiprocessors; the rest may be integrated GPUs.
    constexpr double per_multiprocessor = 6e8;
    constexpr int assumed_multiprocessors = 4;
    constexpr double in_software = 5e7;
    if (!info_.is_gpu) return in_software;
    return per_multiprocessor * (info_.compute_units > 0 ? info_.compute_units : assumed_multiprocessors);
}

std::unique_ptr<DeviceVolume> GlDevice::upload(Texels& texels, const rays::Frame& frame) {
    std::unique_ptr<DeviceVolume> volume;
    context_->run([&] { volume = std::make_unique<GlVolume>(*workshop_, texels, frame); });
    return volume;
}

std::unique_ptr<DevicePool> GlDevice::make_pool(TexelFormat format, const Extent& size) {
    std::unique_ptr<DevicePool> pool;
    context_->run([&] {
        check_room_for_pages(info_);
        pool = std::make_unique<GlPool>(*workshop_, format, size);
    });
    return pool;
}

void GlDevice::set_spheres(const SphereArrays& spheres) {
    // The shapes are the uniform block too, whose buffer must be as large as the block.
    const std::size_t bytes = sizeof(glm::vec4) * std::max<std::size_t>(spheres.total(), constant_sphere_limit());
    context_->run([&] {
        if (!sphere_colours_ || sphere_colours_->bytes() != bytes) {
            check_buffer_size(info_, bytes);
            sphere_colours_.reset();
            sphere_shapes_.emplace(*context_, bytes, "allocating the spheres");
            sphere_colours_.emplace(*context_, bytes, "allocating the spheres");
        }
        sphere_shapes_->write(std::as_bytes(std::span(spheres.shapes)), spheres.first * sizeof(glm::vec4));
        sphere_colours_->write(std::as_bytes(std::span(spheres.colours)), spheres.first * sizeof(glm::vec4));
        check("uploading the spheres");
    });
}

std::unique_ptr<DeviceStore> GlDevice::make_store(std::size_t bytes) {
    std::unique_ptr<DeviceStore> store;
    context_->run([&] {
        check_buffer_size(info_, bytes);
        store = std::make_unique<GlStore>(*context_, bytes);
    });
    return store;
}

std::unique_ptr<Canvas> GlDevice::make_canvas(int width, int height) {
    std::unique_ptr<Canvas> canvas;
    context_->run([&] { canvas = std::make_unique<GlCanvas>(*context_, width, height); });
    return canvas;
}

std::unique_ptr<Canvas> GlDevice::share_canvas(const WindowSurface& surface) {
    if (!context_->shares_with_window()) throw DeviceError(fmt::format("{} does not drive the window", info_.name));
    return std::make_unique<GlCanvas>(*context_, surface);
}

/// OpenGL promises eight storage blocks in all, so the layers' tables are copied into one.
void GlDevice::merge_tables(const Launch& launch, FrameBlock& block) {
    std::vector<std::uint64_t> versions;
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < launch.volumes.size(); ++i) {
        LayerAccess& access = block.layer_access.at(i);
        access.first_table_entry = static_cast<int>(bytes / sizeof(glm::vec4));
        access.first_transfer_entry += access.first_table_entry;
        bytes += texture_of(launch, i).tables().bytes();
        versions.push_back(texture_of(launch, i).tables_version());
    }
    if (versions != merged_versions_) {
        merged_versions_.clear();
        merged_tables_.emplace(*context_, bytes, "allocating the layers' transfer tables");
        for (std::size_t i = 0; i < launch.volumes.size(); ++i) {
            const std::size_t offset = block.layer_access.at(i).first_table_entry * sizeof(glm::vec4);
            texture_of(launch, i).tables().copy_to(*merged_tables_, offset);
        }
        merged_versions_ = versions;
    }
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, TABLE_STORE, merged_tables_->name());
}

/// All of it for each launch, since the viewer and other devices may use the same context in between.
void GlDevice::bind_scene(const Launch& launch) {
    FrameBlock block{launch.frame};
    for (std::size_t i = 0; i < launch.volumes.size(); ++i) {
        block.layer_access.at(i) = bind_layer(launch, i);
    }
    if (launch.volumes.size() > 1) merge_tables(launch, block);
    workshop_->set_frame(block);
    glBindBufferRange(GL_UNIFORM_BUFFER, SPHERE_BLOCK, sphere_shapes_->name(), 0,
                      constant_sphere_limit() * GLsizeiptr{sizeof(glm::vec4)});
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, SHAPE_STORE, sphere_shapes_->name());
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, COLOUR_STORE, sphere_colours_->name());
    for (int i = 0; i < (uses_pages(launch.program, launch.bricked) ? STORE_COUNT : STORE_PAGES); ++i) {
        const auto* store = static_cast<const GlStore*>(launch.stores.at(i));
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, FIRST_RAY_STORE + i,
                         store != nullptr ? store->name() : tally_->name());
    }
}

void GlDevice::bind_means(const rays::Frame& frame) {
    const glm::ivec3 size(frame.width, frame.height, 1);
    if (!means_ || means_->size() != size) {
        means_.emplace(*context_, GL_TEXTURE_2D, Format{GL_RGBA32F, sizeof(glm::vec4)}, size, GL_NEAREST,
                       "allocating the pixels' means");
    }
    means_->bind_image(MEAN_IMAGE, GL_READ_WRITE);
}

LaunchReport GlDevice::launch_and_wait(const Launch& launch) {
    const rays::Frame& frame = launch.frame;
    const bool tallies = launch.counting || !info_.is_gpu;
    Tally tally;
    if (tallies) {
        tally_->write(std::as_bytes(std::span(&tally, 1)));
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, TALLY_STORE, tally_->name());
    }

    const int columns = launch.bricked ? frame.end_column - frame.first_column : frame.width;
    const double milliseconds = workshop_->timed_dispatch({columns, frame.end_row - frame.first_row, 1},
                                                          {CAST_GROUP_WIDTH, CAST_GROUP_HEIGHT, 1});
    if (tallies) tally_->read(std::as_writable_bytes(std::span(&tally, 1)));
    check("casting rays");
    if (tally.loops_cut_short != 0) {
        throw DeviceError(
            fmt::format("{} ends a ray after 65535 steps and spheres, and this scene needs more; use the cpu back end",
                        info_.name));
    }
    return {milliseconds, std::uint64_t{tally.fetches_high} << 32 | tally.fetches_low};
}

LaunchReport GlDevice::cast(const Launch& launch, Canvas& canvas) {
    LaunchReport report;
    context_->run([&] {
        workshop_->programs.use(variant_for(info_, launch));
        if (launch.program < FIRST_PASS && launch.frame.keep_samples != 0) bind_means(launch.frame);
        bind_scene(launch);
        const GLuint picture = static_cast<const GlCanvas&>(canvas).texture();
        glBindImageTexture(PICTURE_IMAGE, picture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
        report = launch_and_wait(launch);
    });
    return report;
}

void GlDevice::free_working_memory() {
    context_->run([&] { means_.reset(); });
}

std::unique_ptr<Probes> GlDevice::make_probes() { return make_gl_probes(*workshop_); }

}  // namespace raylume::gl
