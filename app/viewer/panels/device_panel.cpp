#include <fmt/format.h>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/panels/memory_view.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/panels/selftest_view.h"

namespace raylume::viewer {
namespace {

/// Each thing that the driver says, after its name.
std::vector<std::pair<const char*, std::string>> facts_of(const DeviceInfo& info) {
    std::vector<std::pair<const char*, std::string>> facts;
    const auto add = [&](bool known, const char* name, const std::string& value) {
        if (known) facts.emplace_back(name, value);
    };
    add(true, "Name", info.name);
    add(!info.platform.empty(), "Platform", info.platform);
    add(!info.driver.empty(), "Driver", info.driver);
    add(info.memory_bytes > 0, "Memory", byte_size(info.memory_bytes));
    add(info.compute_units > 0, "Compute", fmt::format("{} units", info.compute_units));
    add(info.largest_3d_texture > 0, "3D texture", fmt::format("up to {} an axis", info.largest_3d_texture));
    add(info.largest_work_group > 0, "Work group", fmt::format("up to {}", info.largest_work_group));
    add(info.constant_memory_bytes > 0, "Constants", byte_size(info.constant_memory_bytes));
    add(!info.features.empty(), "Features", fmt::to_string(fmt::join(info.features, ", ")));
    return facts;
}

std::string details_of(const DeviceInfo& info) {
    std::string lines;
    for (const auto& [name, value] : facts_of(info))
        lines += fmt::format("{}{}: {}", lines.empty() ? "" : "\n", name, value);
    return lines;
}

bool is_same(const DeviceInfo& a, const DeviceInfo& b) { return a.backend == b.backend && a.index == b.index; }

class DevicePanel final : public Panel {
public:
    explicit DevicePanel(Session& session)
        : session_(session), memory_(session), selftest_(session), listing_(session.mailbox()) {}

    void draw() override {
        if (!session_.device()) return paragraph("Starting the device…");
        const DeviceState& device = *session_.device();
        heading("Draw with");
        draw_devices(device.info);
        memory_.draw();
        heading("This device");
        for (const auto& [name, value] : facts_of(device.info)) fact(name, value);
        if (device.kernel) fact("Your kernel", device.kernel->filename().string());
        if (session_.frame()) {
            heading("To the window");
            fact("Path", name_of(session_.frame()->route));
            if (device.why_not_shared) fact("Because", *device.why_not_shared);
        }
        heading("Self-test");
        selftest_.draw();
    }

private:
    /// Not at start-up: asking loads every driver.
    void list_once() {
        if (backends_ || listing_.running()) return;
        listing_.start(
            [this](Progress&) {
                return [this, listed = list_devices(), automatic = open_renderer({}).renderer->device_info()] {
                    backends_ = listed;
                    automatic_ = automatic;
                };
            },
            [this](const std::string& cause) { backends_ = {{"devices", {}, cause}}; });
    }

    /// Devices are listed through EGL, which may be missing, and which NVIDIA's driver will not start beside a window.
    void offer_window_driver(int row, const DeviceInfo& current) {
        const bool is_current = current.backend == "gl";
        if (list_row(row, {.words = "This window's OpenGL", .detail = "gl", .selected = is_current}) && !is_current) {
            session_.switch_device("gl", std::nullopt);
        }
        name_control("gl 0");
    }

    void draw_devices(const DeviceInfo& current) {
        list_once();
        if (!backends_) return paragraph("Looking for devices…");
        int row = 0;
        for (const BackendDevices& backend : *backends_) {
            if (backend.backend == "gl" && backend.devices.empty()) offer_window_driver(row++, current);
            for (const DeviceInfo& info : backend.devices) {
                const bool is_current = is_same(info, current);
                const std::string detail = is_same(info, automatic_) ? info.backend + " (auto)" : info.backend;
                if (list_row(row++, {.words = info.name, .detail = detail, .selected = is_current}) && !is_current) {
                    session_.switch_device(info.backend, info.index);
                }
                name_control(fmt::format("{} {}", info.backend, info.index));
                tooltip(details_of(info));
            }
        }
        for (const BackendDevices& backend : *backends_) {
            if (backend.devices.empty() && backend.backend != "gl") {
                remark(icon::info, fmt::format("{}: {}", backend.backend, backend.error), colour::muted);
            }
        }
    }

    Session& session_;
    std::optional<std::vector<BackendDevices>> backends_;
    DeviceInfo automatic_;
    MemoryView memory_;
    SelftestView selftest_;
    BackgroundJob listing_;
};

}  // namespace

std::unique_ptr<Panel> make_device_panel(Session& session) { return std::make_unique<DevicePanel>(session); }

}  // namespace raylume::viewer
