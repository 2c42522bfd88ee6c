#pragma once
#include <algorithm>
#include <array>
#include <cstddef>

// Finds OpenCL's functions when they are first called, so that the program starts on a machine that has none.
namespace raylume::opencl {

/// Throws DeviceError if the loader library or the function is missing.
void* find_function(const char* name);

template <std::size_t length>
struct FunctionName {
    consteval FunctionName(const char (&name)[length]) { std::copy_n(name, length, text.begin()); }
    std::array<char, length> text{};
};

template <FunctionName name, typename Signature>
struct LateBound;

template <FunctionName name, typename Result, typename... Parameters>
struct LateBound<name, Result(Parameters...)> {
    static Result call(Parameters... arguments) {
        static const auto function = reinterpret_cast<Result (*)(Parameters...)>(find_function(name.text.data()));
        return function(arguments...);
    }
};

}  // namespace raylume::opencl
