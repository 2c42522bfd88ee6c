#include "render/gl/gl_volume.h"

#include "render/gl/driver.h"
#include "render/gl/voxel_texture.h"
#include "scene/error.h"

namespace raylume::gl {
namespace {

constexpr Format guide_format{GL_R8UI, 1};
constexpr Format gradient_format{GL_RGBA8_SNORM, 4};

Format range_format(TexelFormat voxels) { return is_float(voxels) ? Format{GL_RG32F, 8} : Format{GL_RG16, 4}; }

glm::ivec3 cells_of(const rays::Frame& frame) {
    return {frame.layers[0].cells_x, frame.layers[0].cells_y, frame.layers[0].cells_z};
}

TexelArray make_cell_array(Context& context, Format format, const rays::Frame& frame) {
    return {context, format, cell_count(frame.layers[0]), "allocating the volume's grid of cells"};
}

void run_pass(glm::ivec3 size) { dispatch(size, {PASS_GROUP_X, PASS_GROUP_Y, PASS_GROUP_Z}); }

}  // namespace

GlVolume::GlVolume(Workshop& workshop, Texels& texels, const rays::Frame& frame)
    : workshop_(workshop),
      texture_(workshop, texels.format(), texels.size()),
      ranges_(make_cell_array(workshop.context, range_format(texels.format()), frame)),
      guide_passes_{make_cell_array(workshop.context, guide_format, frame),
                    make_cell_array(workshop.context, guide_format, frame)},
      guide_(workshop.context, GL_TEXTURE_3D, guide_format, cells_of(frame), GL_NEAREST, "allocating the guide") {
    stream_voxels(workshop.context, texture_.voxels(), texels);
    build_ranges(frame, range_format(texels.format()));
}

void GlVolume::prepare_passes(const rays::Frame& frame) const {
    workshop_.set_frame({frame, {bind(0)}});
    ranges_.bind(RANGE_UNIT);
}

void GlVolume::build_ranges(const rays::Frame& frame, Format format) {
    const TexelArray narrow = make_cell_array(workshop_.context, format, frame);
    prepare_passes(frame);
    workshop_.programs.use(Pass::cell_range);
    narrow.bind_image(PASS_IMAGE);
    run_pass(guide_.size());

    workshop_.programs.use(Pass::widen);
    narrow.bind(RANGE_UNIT);
    ranges_.bind_image(PASS_IMAGE);
    run_pass(guide_.size());
    glFinish();
    check("measuring the cells");
}

/// The last pass writes the 3D texture that rays read.
void GlVolume::build_guide(const rays::Frame& frame) {
    const int spreads = has_empty_space(frame.mode) ? 3 : 0;
    prepare_passes(frame);
    guide_.bind_image(GUIDE_IMAGE, GL_WRITE_ONLY);
    for (int pass = 0; pass <= spreads; ++pass) {
        workshop_.programs.use(pass == 0 ? Pass::classify : Pass::spread);
        if (pass > 0) glUniform1i(AXIS_UNIFORM, pass - 1);
        glUniform1i(LAST_PASS_UNIFORM, pass == spreads ? 1 : 0);
        guide_passes_.at(pass % 2).bind_image(PASS_IMAGE);
        guide_passes_.at(1 - pass % 2).bind(GUIDE_BYTE_UNIT);
        run_pass(guide_.size());
    }
}

void GlVolume::classify(const rays::Frame& frame, const TransferTables& tables) {
    workshop_.context.run([&] {
        texture_.upload_tables(tables);
        build_guide(frame);
        check("classifying the cells");
    });
}

bool GlVolume::cache_gradients(const rays::Frame& frame) {
    workshop_.context.run([&] {
        const glm::ivec3 size = texture_.voxels().size();
        // Some is left for frame buffers and the desktop.
        const std::uint64_t needed = gradient_format.bytes * size.x * size.y * size.z;
        if (workshop_.device.memory_bytes > 0 && needed > free_memory() / 4 * 3) return;

        std::optional<Texture> cache;
        try {
            cache.emplace(workshop_.context, GL_TEXTURE_3D, gradient_format, size, GL_LINEAR, "allocating gradients");
        } catch (const DeviceError&) {
            return;  // Most drivers tell that there is no room in no other way.
        }
        prepare_passes(frame);
        workshop_.programs.use(Pass::gradient);
        cache->bind_image(PASS_IMAGE, GL_WRITE_ONLY);
        run_pass(size);
        glFinish();
        check("caching gradients");
        gradients_.emplace(std::move(*cache));
    });
    return gradients_.has_value();
}

std::uint64_t GlVolume::bytes() const {
    return texture_.bytes() + ranges_.bytes() + 2 * guide_passes_[0].bytes() + guide_.bytes() +
           (gradients_ ? gradients_->bytes() : 0);
}

LayerAccess GlVolume::bind(int layer) const {
    LayerAccess access = texture_.bind(layer);
    guide_.bind(GUIDE_UNIT + layer);
    if (layer == 0 && gradients_) gradients_->bind(GRADIENT_UNIT);
    access.guide_scale = 1.0F / glm::vec4(guide_.size() * CELL_VOXELS, 1);
    return access;
}

}  // namespace raylume::gl
