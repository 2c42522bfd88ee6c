#include "render/gl/objects.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/error.h"

namespace raylume::gl {
namespace {

constexpr GLenum context_lost = 0x0507;  // From KHR_robustness.

std::string error_text(GLenum error) {
    switch (error) {
        case GL_OUT_OF_MEMORY:
            return "the device is out of memory (GL_OUT_OF_MEMORY)";
        case context_lost:
            return "the driver was reset and the OpenGL context is lost (GL_CONTEXT_LOST)";
        case GL_INVALID_ENUM:
            return "GL_INVALID_ENUM";
        case GL_INVALID_VALUE:
            return "GL_INVALID_VALUE";
        case GL_INVALID_OPERATION:
            return "GL_INVALID_OPERATION";
        default:
            return fmt::format("OpenGL error {:#06x}", error);
    }
}

void bind_texture(int unit, GLenum target, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, texture);
}

}  // namespace

void check(std::string_view action) {
    const GLenum error = glGetError();
    if (error == GL_NO_ERROR) return;
    // A driver may keep a flag for each kind of error, and a lost context's may never clear.
    constexpr int kinds_of_error = 8;
    for (int i = 0; i < kinds_of_error; ++i) glGetError();
    const std::string message = fmt::format("{}: {}", action, error_text(error));
    if (error == GL_OUT_OF_MEMORY) throw OutOfDeviceMemory(message);
    throw DeviceError(message);
}

GLint integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

Object::Object(Context& context, ObjectKind kind) : context_(&context), kind_(kind) {
    switch (kind) {
        case ObjectKind::buffer:
            glGenBuffers(1, &name_);
            break;
        case ObjectKind::texture:
            glGenTextures(1, &name_);
            break;
        case ObjectKind::program:
            name_ = glCreateProgram();
            break;
        case ObjectKind::query:
            glGenQueries(1, &name_);
            break;
    }
}

Object::~Object() {
    if (name_ == 0) return;
    try {
        context_->run([this] {
            switch (kind_) {
                case ObjectKind::buffer:
                    glDeleteBuffers(1, &name_);
                    break;
                case ObjectKind::texture:
                    glDeleteTextures(1, &name_);
                    break;
                case ObjectKind::program:
                    // OpenGL keeps the program that is in use.
                    if (std::cmp_equal(integer(GL_CURRENT_PROGRAM), name_)) glUseProgram(0);
                    glDeleteProgram(name_);
                    break;
                case ObjectKind::query:
                    glDeleteQueries(1, &name_);
                    break;
            }
        });
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the object goes with its unusable context.
    }
}

Buffer::Buffer(Context& context, std::size_t bytes, std::string_view action, GLenum usage)
    : Object(context, ObjectKind::buffer), bytes_(bytes) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, name());
    glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, usage);
    check(action);
}

void Buffer::write(std::span<const std::byte> bytes, std::size_t offset) const {
    glBindBuffer(GL_COPY_WRITE_BUFFER, name());
    glBufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset), std::ssize(bytes), bytes.data());
}

void Buffer::read(std::span<std::byte> bytes, std::size_t offset) const {
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glBindBuffer(GL_COPY_READ_BUFFER, name());
    glGetBufferSubData(GL_COPY_READ_BUFFER, static_cast<GLintptr>(offset), std::ssize(bytes), bytes.data());
}

void Buffer::copy_to(const Buffer& other, std::size_t offset) const {
    glBindBuffer(GL_COPY_READ_BUFFER, name());
    glBindBuffer(GL_COPY_WRITE_BUFFER, other.name());
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, static_cast<GLintptr>(offset),
                        static_cast<GLsizeiptr>(bytes_));
}

Texture::Texture(Context& context, GLenum target, Format format, glm::ivec3 size, GLint filter, std::string_view action)
    : Object(context, ObjectKind::texture), target_(target), format_(format), size_(size) {
    const GLint limit = integer(target == GL_TEXTURE_3D ? GL_MAX_3D_TEXTURE_SIZE : GL_MAX_TEXTURE_SIZE);
    check(action);
    if (const int longest = std::max({size.x, size.y, size.z}); longest > limit) {
        throw DeviceError(fmt::format("{}: a side of {} is past the driver's limit of {}", action, longest, limit));
    }
    glBindTexture(target, name());
    if (target == GL_TEXTURE_3D) {
        glTexStorage3D(target, 1, format.stored, size.x, size.y, size.z);
    } else {
        glTexStorage2D(target, 1, format.stored, size.x, size.y);
    }
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
        glTexParameteri(target, axis, GL_CLAMP_TO_EDGE);
    }
    check(action);
}

void Texture::write(const void* texels, GLenum channels, GLenum type, glm::ivec3 first, glm::ivec3 size) const {
    glBindTexture(target_, name());
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    if (target_ == GL_TEXTURE_3D) {
        glTexSubImage3D(target_, 0, first.x, first.y, first.z, size.x, size.y, size.z, channels, type, texels);
    } else {
        glTexSubImage2D(target_, 0, first.x, first.y, size.x, size.y, channels, type, texels);
    }
}

void Texture::bind(int unit) const { bind_texture(unit, target_, name()); }

void Texture::bind_image(GLuint unit, GLenum access) const {
    glBindImageTexture(unit, name(), 0, target_ == GL_TEXTURE_3D ? GL_TRUE : GL_FALSE, 0, access, format_.stored);
}

std::uint64_t Texture::bytes() const { return format_.bytes * size_.x * size_.y * size_.z; }

TexelArray::TexelArray(Context& context, Format format, std::size_t count, std::string_view action)
    : buffer_(context, count * format.bytes, action), texture_(context, ObjectKind::texture), format_(format) {
    if (const auto limit = static_cast<GLuint>(integer(GL_MAX_TEXTURE_BUFFER_SIZE)); count > limit) {
        throw OutOfDeviceMemory(fmt::format("{}: {} entries are past the driver's limit of {}", action, count, limit));
    }
    glBindTexture(GL_TEXTURE_BUFFER, texture_.name());
    glTexBuffer(GL_TEXTURE_BUFFER, format.stored, buffer_.name());
    check(action);
}

void TexelArray::bind(int unit) const { bind_texture(unit, GL_TEXTURE_BUFFER, texture_.name()); }

void TexelArray::bind_image(GLuint unit) const {
    glBindImageTexture(unit, texture_.name(), 0, GL_FALSE, 0, GL_WRITE_ONLY, format_.stored);
}

}  // namespace raylume::gl
