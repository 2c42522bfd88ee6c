#pragma once
#include <filesystem>
#include <stdexcept>
#include <string>

namespace raylume {

/// A failure whose message is fit to show to the user as it stands.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Reads "head.nhdr: 'sizes' has 2 values but 'dimension' is 3".
class FileError : public Error {
public:
    FileError(const std::filesystem::path& path, const std::string& cause) : Error(path.string() + ": " + cause) {}
};

/// A device or its driver failed. Says what was being done, and the driver's name for the failure.
class DeviceError : public Error {
public:
    using Error::Error;
};

/// An allocation failed, and the device is still of use.
class OutOfDeviceMemory : public DeviceError {
public:
    using DeviceError::DeviceError;
};

/// Thrown out of long work after Progress::cancel().
class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

}  // namespace raylume
