#pragma once
#include "app/viewer/session.h"
#include "io/presets/preset.h"

namespace raylume::viewer {

/// Gives the selected layer a whole new look, in the background. A failure gives a dialog and changes nothing.
class Looks {
public:
    using Restyle = std::function<Layer(const Layer&, Progress&, std::vector<std::string>& warnings)>;

    /// What the members below do to a layer.
    [[nodiscard]] Restyle from_data() const;
    static Restyle look_of(const Preset& preset);
    static Restyle look_of(const PresetList& list, std::size_t index);

    explicit Looks(Session& session) : session_(session), job_(session.mailbox()) {}

    void choose_from_data();
    void apply(const Preset& preset);
    void apply(const PresetList& list, std::size_t index);

    /// Lists the file's presets in Session::offered_presets.
    void open(const std::filesystem::path& path);
    void save(const std::filesystem::path& path);

private:
    void restyle(const Restyle& how);

    Session& session_;
    BackgroundJob job_;
};

}  // namespace raylume::viewer
