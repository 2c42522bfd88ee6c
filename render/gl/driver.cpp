#include "render/gl/driver.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "render/gl/objects.h"

namespace raylume::gl {
namespace {

// From NVX_gpu_memory_info, which Mesa offers too, and NV_shader_thread_group.
constexpr GLenum dedicated_memory_kib = 0x9047;
constexpr GLenum available_memory_kib = 0x9049;
constexpr GLenum multiprocessor_count = 0x933B;

std::string text_of(const GLubyte* text) { return text != nullptr ? reinterpret_cast<const char*>(text) : ""; }

bool has_extension(std::string_view name) {
    const auto count = static_cast<GLuint>(integer(GL_NUM_EXTENSIONS));
    for (GLuint i = 0; i < count; ++i) {
        if (text_of(glGetStringi(GL_EXTENSIONS, i)) == name) return true;
    }
    return false;
}

bool is_software(std::string_view renderer) {
    constexpr std::array names{"llvmpipe", "softpipe", "SwiftShader", "Basic Render Driver"};
    return std::ranges::any_of(names, [&](const char* name) { return renderer.find(name) != std::string_view::npos; });
}

std::uint64_t kibibytes(GLenum name) { return static_cast<std::uint64_t>(std::max(integer(name), 0)) * 1024; }

}  // namespace

bool has_compute_shaders() {
    return std::pair(integer(GL_MAJOR_VERSION), integer(GL_MINOR_VERSION)) >= std::pair(4, 3);
}

DeviceInfo describe_driver() {
    DeviceInfo info{.backend = "gl",
                    .name = text_of(glGetString(GL_RENDERER)),
                    .platform = text_of(glGetString(GL_VENDOR)),
                    .driver = "OpenGL " + text_of(glGetString(GL_VERSION)),
                    .largest_3d_texture = integer(GL_MAX_3D_TEXTURE_SIZE),
                    .largest_work_group = integer(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS),
                    .constant_memory_bytes = static_cast<std::uint64_t>(integer(GL_MAX_UNIFORM_BLOCK_SIZE)),
                    .features = {"images", "half floats", "window sharing"}};
    info.is_gpu = !is_software(info.name);
    if (info.is_gpu && has_extension("GL_NVX_gpu_memory_info")) info.memory_bytes = kibibytes(dedicated_memory_kib);
    if (has_extension("GL_NV_shader_thread_group")) info.compute_units = integer(multiprocessor_count);
    check("describing the device");
    return info;
}

std::uint64_t free_memory() { return kibibytes(available_memory_kib); }

}  // namespace raylume::gl
