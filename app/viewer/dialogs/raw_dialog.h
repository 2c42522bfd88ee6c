#pragma once
#include "app/viewer/session.h"

namespace raylume::viewer {

/// Answers Session::raw_question: asks for the size, type and byte order, and shows whether they fit the file.
class RawDialog {
public:
    void draw(Session& session);

private:
    void start(const std::filesystem::path& file);
    void draw_fields();
    /// Returns whether the layout is worth trying.
    [[nodiscard]] bool draw_fit() const;

    std::filesystem::path file_;  ///< Empty while the dialog is closed.
    std::uint64_t file_bytes_ = 0;
    RawLayout layout_;
};

}  // namespace raylume::viewer
