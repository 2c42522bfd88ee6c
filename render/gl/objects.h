#pragma once
// Owners of OpenGL objects. They are made and used inside Context::run(), and may be destroyed outside it.
#include <glad/gl.h>

#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <string_view>
#include <utility>

#include "render/gl/context.h"

namespace raylume::gl {

/// Throws DeviceError if a call since the last check has failed. `action` reads like "allocating the volume".
void check(std::string_view action);

GLint integer(GLenum name);

enum class ObjectKind : std::uint8_t { buffer, texture, program, query };

class Object {
public:
    Object(Context& context, ObjectKind kind);
    Object(Object&& other) noexcept
        : context_(other.context_), kind_(other.kind_), name_(std::exchange(other.name_, 0)) {}
    Object& operator=(Object&&) = delete;
    ~Object();

    [[nodiscard]] GLuint name() const { return name_; }

private:
    Context* context_;
    ObjectKind kind_;
    GLuint name_ = 0;
};

class Buffer : public Object {
public:
    Buffer(Context& context, std::size_t bytes, std::string_view action, GLenum usage = GL_STATIC_DRAW);

    void write(std::span<const std::byte> bytes, std::size_t offset = 0) const;
    void read(std::span<std::byte> bytes, std::size_t offset = 0) const;
    void copy_to(const Buffer& other, std::size_t offset) const;

    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    std::size_t bytes_;
};

struct Format {
    GLenum stored;
    std::size_t bytes;  ///< Of one texel.
};

/// A 2D or 3D texture of one level, clamped at its edges.
class Texture : public Object {
public:
    Texture(Context& context, GLenum target, Format format, glm::ivec3 size, GLint filter, std::string_view action);

    /// `texels` has `channels` and `type` as OpenGL names them, and no gaps between rows.
    void write(const void* texels, GLenum channels, GLenum type, glm::ivec3 first, glm::ivec3 size) const;
    void bind(int unit) const;
    void bind_image(GLuint unit, GLenum access) const;

    [[nodiscard]] glm::ivec3 size() const { return size_; }
    [[nodiscard]] std::uint64_t bytes() const;

private:
    GLenum target_;
    Format format_;
    glm::ivec3 size_;
};

/// A buffer that shaders read as a texture and write as an image, which gives them texels narrower than a word.
class TexelArray {
public:
    TexelArray(Context& context, Format format, std::size_t count, std::string_view action);

    void bind(int unit) const;
    void bind_image(GLuint unit) const;

    [[nodiscard]] std::uint64_t bytes() const { return buffer_.bytes(); }

private:
    Buffer buffer_;
    Object texture_;
    Format format_;
};

}  // namespace raylume::gl
