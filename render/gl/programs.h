#pragma once
#include <map>

#include "render/gl/objects.h"
#include "render/gl/sources.h"
#include "render/program_cache.h"

namespace raylume::gl {

/// Compiles a compute shader unless the cache has it. Throws DeviceError with the compiler's log.
Object build_program(Context& context, const DeviceInfo& device, const ProgramCache& cache, const std::string& source);

/// A device's programs, each built when first used.
class Programs {
public:
    Programs(Context& context, const DeviceInfo& device) : context_(context), device_(device) {}

    void use(const Variant& variant);
    void use(Pass pass);
    void use(Probe probe);

private:
    template <typename Key>
    void use_from(std::map<Key, Object>& built, const Key& key, const auto& source);

    Context& context_;
    const DeviceInfo& device_;
    ProgramCache cache_;
    std::map<Variant, Object> casts_;
    std::map<Pass, Object> passes_;
    std::map<Probe, Object> probes_;
};

}  // namespace raylume::gl
