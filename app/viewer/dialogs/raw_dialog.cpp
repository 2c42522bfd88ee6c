#include "app/viewer/dialogs/raw_dialog.h"

#include <fmt/format.h>

#include <cmath>

#include "app/viewer/dialogs/dialog.h"
#include "app/viewer/dialogs/folder_listing.h"
#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/widgets.h"
#include "io/raw_layout.h"

namespace raylume::viewer {
namespace {

/// The layout that the name gives, or else a cube that fills the file.
RawLayout first_guess(const std::filesystem::path& file, std::uint64_t bytes) {
    const RawNameHints hints = raw_name_hints(file);
    const auto with_type = [&](VoxelType type) {
        const std::int64_t edge =
            std::llround(std::cbrt(static_cast<double>(bytes) / static_cast<double>(size_of(type))));
        return RawLayout{hints.size.value_or(Extent{edge, edge, edge}), type, hints.byte_order};
    };
    for (const VoxelType type : {VoxelType::uint8, VoxelType::uint16, VoxelType::float32}) {
        if (!hints.type && raw_file_size(with_type(type)) == bytes) return with_type(type);
    }
    return with_type(hints.type.value_or(VoxelType::uint8));
}

}  // namespace

void RawDialog::start(const std::filesystem::path& file) {
    std::error_code unknown;
    file_ = file;
    file_bytes_ = std::filesystem::file_size(file, unknown);
    if (unknown) file_bytes_ = 0;
    layout_ = first_guess(file, file_bytes_);
}

void RawDialog::draw(Session& session) {
    if (file_ != session.raw_question->file) start(session.raw_question->file);
    if (!begin_dialog("raw", "Describe the voxels", 27)) return;
    paragraph(fmt::format("{} has no header that says how to read it.", file_.filename().string()));
    ImGui::Spacing();
    draw_fields();
    ImGui::Spacing();
    const Answer answer = dialog_buttons("Open", draw_fit());
    if (answer == Answer::accept) {
        session.raw_question->opening.options.raw = layout_;
        session.open(session.raw_question->opening);
    }
    if (answer != Answer::none) {
        session.raw_question.reset();
        file_.clear();
        close_dialog();
    }
    end_dialog();
}

void RawDialog::draw_fields() {
    row_label("Size", "Voxels along x, y and z. In the file, x runs fastest.");
    const float width = shared_width(3);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::string name = fmt::format("Size {}", "xyz"[axis]);
        if (axis > 0) ImGui::SameLine();
        ImGui::SetNextItemWidth(width);
        // Each key counts at once, so that the verdict below follows the typing.
        ImGui::InputScalar(("##" + name).c_str(), ImGuiDataType_S64, &layout_.size[axis]);
        name_control(name);
    }

    std::vector<std::string> types;
    for (int type = 0; type <= static_cast<int>(VoxelType::float64); ++type) {
        types.emplace_back(name_of(static_cast<VoxelType>(type)));
    }
    if (const auto type =
            choice("Type", types, static_cast<std::size_t>(layout_.type), "What one voxel is stored as.")) {
        layout_.type = static_cast<VoxelType>(*type);
    }

    constexpr std::array<std::string_view, 2> orders{"Little-endian", "Big-endian"};
    ImGui::BeginDisabled(size_of(layout_.type) == 1);
    row_label("Byte order", "Most files are little-endian. The wrong order looks like noise.");
    if (const auto order = segments(orders, layout_.byte_order == std::endian::big ? 1 : 0)) {
        layout_.byte_order = *order == 1 ? std::endian::big : std::endian::little;
    }
    ImGui::EndDisabled();
}

bool RawDialog::draw_fit() const {
    const std::optional<std::uint64_t> bytes = raw_file_size(layout_);
    if (!bytes) {
        remark(icon::warning, "No volume can have this size.", colour::warning);
        return false;
    }
    if (*bytes == file_bytes_) {
        remark(icon::check, fmt::format("This fits the file's {} bytes.", file_bytes_), colour::good);
        name_control("Fits");
        return true;
    }
    if (with_extension(file_, ".gz") == file_) {
        remark(icon::info, fmt::format("The file is compressed, and must unpack to {} bytes.", *bytes), colour::muted);
        return true;
    }
    const std::uint64_t slice = *bytes / static_cast<std::uint64_t>(layout_.size[2]);
    const std::string advice =
        file_bytes_ % slice == 0 ? fmt::format(" {} slices would fit.", file_bytes_ / slice) : "";
    remark(icon::warning, fmt::format("This takes {} bytes, but the file has {}.{}", *bytes, file_bytes_, advice),
           colour::warning);
    name_control("Does not fit");
    return false;
}

}  // namespace raylume::viewer
