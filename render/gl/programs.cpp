#include "render/gl/programs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "scene/error.h"

namespace raylume::gl {
namespace {

GLint property(GLuint object, PFNGLGETPROGRAMIVPROC get, GLenum name) {
    GLint value = 0;
    get(object, name, &value);
    return value;
}

std::string log_of(GLuint object, PFNGLGETPROGRAMIVPROC get, PFNGLGETPROGRAMINFOLOGPROC get_log) {
    std::string log(static_cast<std::size_t>(std::max(property(object, get, GL_INFO_LOG_LENGTH), 1)), '\0');
    GLsizei length = 0;
    get_log(object, static_cast<GLsizei>(log.size()), &length, log.data());
    log.resize(static_cast<std::size_t>(length));
    return log;
}

bool is_linked(GLuint program) { return property(program, glGetProgramiv, GL_LINK_STATUS) == GL_TRUE; }

void compile(GLuint program, const std::string& source) {
    const GLuint shader = glCreateShader(GL_COMPUTE_SHADER);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    std::string log = log_of(shader, glGetShaderiv, glGetShaderInfoLog);
    if (property(shader, glGetShaderiv, GL_COMPILE_STATUS) == GL_TRUE) {
        glProgramParameteri(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
        glAttachShader(program, shader);
        glLinkProgram(program);
        glDetachShader(program, shader);
        log += log_of(program, glGetProgramiv, glGetProgramInfoLog);
    }
    glDeleteShader(shader);
    check("compiling a shader");
    if (!is_linked(program)) throw DeviceError(fmt::format("the driver could not compile a shader:\n{}", log));
}

/// The binary's format and then its bytes. Empty if the driver hands out none.
std::string binary_of(GLuint program) {
    if (integer(GL_NUM_PROGRAM_BINARY_FORMATS) == 0) return {};
    GLenum format = 0;
    GLsizei length = property(program, glGetProgramiv, GL_PROGRAM_BINARY_LENGTH);
    std::string binary(sizeof format + static_cast<std::size_t>(length), '\0');
    glGetProgramBinary(program, length, &length, &format, binary.data() + sizeof format);
    std::memcpy(binary.data(), &format, sizeof format);
    binary.resize(sizeof format + static_cast<std::size_t>(length));
    return glGetError() == GL_NO_ERROR && length > 0 ? binary : "";
}

/// A driver may refuse any binary, as after an update.
bool load_binary(GLuint program, std::string_view binary) {
    GLenum format = 0;
    if (binary.size() <= sizeof format) return false;
    std::memcpy(&format, binary.data(), sizeof format);
    binary.remove_prefix(sizeof format);
    glProgramBinary(program, format, binary.data(), static_cast<GLsizei>(binary.size()));
    return glGetError() == GL_NO_ERROR && is_linked(program);
}

}  // namespace

Object build_program(Context& context, const DeviceInfo& device, const ProgramCache& cache, const std::string& source) {
    Object program(context, ObjectKind::program);
    check("preparing a shader");  // From here on an error may mean only that the cache is of no use.
    const ProgramKey key{.device = device.name, .driver = device.driver, .source = source};
    if (load_binary(program.name(), cache.load(key).value_or(""))) return program;
    compile(program.name(), source);
    if (const std::string binary = binary_of(program.name()); !binary.empty()) cache.store(key, binary);
    return program;
}

template <typename Key>
void Programs::use_from(std::map<Key, Object>& built, const Key& key, const auto& source) {
    auto found = built.find(key);
    if (found == built.end()) found = built.emplace(key, build_program(context_, device_, cache_, source())).first;
    glUseProgram(found->second.name());
}

void Programs::use(const Variant& variant) {
    use_from(casts_, variant, [&] { return cast_source(device_, variant); });
}

void Programs::use(Pass pass) {
    use_from(passes_, pass, [&] { return pass_source(device_, pass); });
}

void Programs::use(Probe probe) {
    use_from(probes_, probe, [&] { return probe_source(device_, probe); });
}

}  // namespace raylume::gl
