// raylume as a library: load or wrap voxels, make a scene, render it to pixels. docs/library.md is the guide.
// This header is all that is public. It needs C++17. Later releases add to it, and change nothing that is here.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace raylume {

namespace detail {
struct VolumeState;
struct SceneState;
struct RendererState;
}  // namespace detail

inline namespace v1 {

/// Of the library that is loaded, such as "0.1.0".
std::string_view version() noexcept;

/// Every failure but std::bad_alloc. Its message names the file, if there is one, and the cause.
/// An object whose call has failed is as it was before.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A point or a direction in the world, which is right-handed and in the data's unit of length.
using Vector = std::array<double, 3>;

/// Red, green and blue, from 0 to 1.
using Colour = std::array<double, 3>;

/// Voxels along x, y and z. In memory x runs fastest.
using Size = std::array<std::int64_t, 3>;

enum class VoxelType : std::uint8_t {
    uint8,
    int8,
    uint16,
    int16,
    uint32,
    int32,
    uint64,
    int64,
    float16,
    float32,
    float64
};

/// Where wrapped voxels lie in the world.
struct Placement {
    Vector spacing{1, 1, 1};
    Vector origin{0, 0, 0};                                         ///< The centre of the first voxel.
    std::array<Vector, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  ///< Each is multiplied by its spacing.
};

/// What the program's flags of the same names say about a file.
struct LoadOptions {
    std::string raw{};  ///< The layout of a file with no header, such as "256x256x113:int16:be".
    std::optional<Vector> spacing{};
    std::string series{};
};

/// Voxels, which never change. Copies share them, and any thread may use them.
class Volume {
public:
    /// Opens a file or a folder of any format that the program reads, or a built-in such as "builtin:phantom".
    static Volume load(const std::filesystem::path& path, const LoadOptions& options = {});

    /// Reads your voxels where they are. They must outlive the scenes and renderers that use them, unless `owner`
    /// keeps them alive. A renderer keeps what it has read, so wrap them anew after you change them.
    static Volume wrap(const void* voxels, VoxelType type, const Size& size, const Placement& placement = {},
                       std::shared_ptr<const void> owner = nullptr);

    [[nodiscard]] VoxelType type() const;
    [[nodiscard]] Size size() const;
    [[nodiscard]] std::int64_t channels() const;
    [[nodiscard]] std::int64_t frames() const;
    [[nodiscard]] Placement placement() const;

    /// What the reader had to do or to choose, such as resample uneven slices.
    [[nodiscard]] std::vector<std::string> warnings() const;

    // With no moves declared, a volume is never left empty.
    Volume(const Volume&) = default;
    Volume& operator=(const Volume&) = default;

private:
    friend class Scene;
    explicit Volume(std::shared_ptr<const detail::VolumeState> state) : state_(std::move(state)) {}

    std::shared_ptr<const detail::VolumeState> state_;
};

struct TransferPoint {
    double value = 0;  ///< In the data's own values.
    Colour colour{1, 1, 1};
    double opacity = 0;  ///< From 0 to 1.
};

/// Colour and opacity by value: linear between the points, which may be in any order, and held past the ends.
struct TransferFunction {
    std::vector<TransferPoint> points{};
    std::optional<double> unit{};  ///< An opacity is that of a slab this thick. Unless set, the smallest voxel spacing.
};

struct Sphere {
    Vector centre{0, 0, 0};
    double radius = 1;
    Colour colour{1, 1, 1};
};

struct Camera {
    Vector position{0, -1, 0};
    Vector target{0, 0, 0};
    Vector up{0, 0, 1};
    double fov = 30;                 ///< Vertical, in degrees.
    std::optional<double> height{};  ///< When set, the camera is orthographic and sees this many world units.
};

/// See "Modes" in docs/scenes.md.
enum class Mode : std::uint8_t { dvr, mip, minip, average, iso, path };

/// What a picture shows. It is a value: a copy is cheap and shares the voxels, and a change to one leaves the other.
class Scene {
public:
    /// Empty, on black. The looks of the volumes that are added are chosen to suit the mode.
    explicit Scene(Mode mode = Mode::dvr);

    /// What `raylume render INPUT` draws: a scene file, a volume, atoms or a built-in. A camera that the input leaves
    /// open is fitted to a picture whose width is `aspect` times its height.
    static Scene load(const std::filesystem::path& input, double aspect = 1);

    /// Adds a layer that shows one channel of one frame, with a look chosen from the data, and returns its number.
    std::size_t add_volume(const Volume& volume, std::int64_t channel = 0, std::int64_t frame = 0);
    void add_spheres(const std::vector<Sphere>& spheres);

    /// Layers count from 0, like the entries of a scene file's "volumes".
    [[nodiscard]] std::size_t layer_count() const;

    /// Also turns shading on or off, and puts the surface of Mode::iso where the opacity is half way up.
    void set_transfer(std::size_t layer, const TransferFunction& transfer, bool shading = false);

    /// Takes what `--preset` does: a look such as "ct-bone", a colour map such as "viridis", or a file.
    void set_preset(std::size_t layer, std::string_view preset);

    /// Until a camera is set or loaded, each picture is fitted to the whole scene.
    void set_camera(const Camera& camera);

    /// The camera of a picture whose width is `aspect` times its height.
    [[nodiscard]] Camera camera(double aspect = 1) const;

    /// Sets any key of a scene file, as `--set` does: set("volumes.0.density", "2"), set("background", "[1, 1, 1]").
    /// The value is JSON, or else plain text. An unknown key is an Error.
    void set(std::string_view key, std::string_view value);

    /// What the program would have warned of while the scene and its presets were read.
    [[nodiscard]] std::vector<std::string> warnings() const;

    Scene(const Scene&) = default;
    Scene& operator=(const Scene&) = default;

private:
    friend class Renderer;

    std::shared_ptr<const detail::SceneState> state_;
};

/// Four bytes a pixel (red, green, blue, alpha), top row first. Colours are not multiplied by alpha.
struct Image {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> rgba{};
};

/// On failure an older file stays whole.
void save_png(const Image& image, const std::filesystem::path& path);

struct RenderOptions {
    std::optional<int> samples{};                 ///< Rays for each pixel. Unless set 1, or in Mode::path the scene's.
    bool transparent = false;                     ///< Leaves the background out.
    std::optional<std::uint64_t> budget_bytes{};  ///< The most memory that voxels may take on the device.
};

/// Draws on one device, with no display. It keeps the last scene there and sends only what has changed, so keep it
/// from one picture to the next. Make, use and destroy it on one thread.
class Renderer {
public:
    /// "cuda", "gl", "opencl", "cpu", or "auto" for the fastest that works. A named one that cannot run is an Error.
    /// `device` is an index that `raylume devices` lists.
    explicit Renderer(std::string_view backend = "auto", std::optional<int> device = {});
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    [[nodiscard]] std::string backend() const;
    [[nodiscard]] std::string device_name() const;

    /// Returns the finished picture, with the scene's annotations. A side may have up to 16384 pixels.
    [[nodiscard]] Image render(const Scene& scene, int width, int height, const RenderOptions& options = {});

    /// Of the last picture, such as that the budget had to be lowered.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    std::unique_ptr<detail::RendererState> state_;
};

}  // namespace v1
}  // namespace raylume
