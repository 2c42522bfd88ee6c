#include "app/viewer/panels/sphere_memory_view.h"

#include <fmt/format.h>

#include "app/viewer/gui/widgets.h"
#include "app/viewer/scene_edits.h"

namespace raylume::viewer {

void SphereMemoryView::draw() {
    if (!session_.device()) return;
    const std::int64_t constant_limit = session_.device()->constant_sphere_limit;
    heading("Read from memory");
    const bool fits = sphere_count(session_.document.scene) <= constant_limit;
    if (const auto memory = segments(sphere_memory_names, static_cast<std::size_t>(session_.draw.memory))) {
        session_.draw.memory = static_cast<SphereMemory>(*memory);
    }
    tooltip("Where the kernel reads spheres from. Each gives the same pixels.");

    if (!fits) paragraph(fmt::format("Constant memory holds only {} spheres.", constant_limit));

    heading("Kernel time");
    for (const auto& [label, memory] :
         {std::pair{"Constant", SphereMemory::constant}, std::pair{"Global", SphereMemory::global}}) {
        const std::optional<double> time = session_.history().kernel_ms(memory);
        const bool in_use = session_.frame() && session_.frame()->report.memory == memory;
        fact(label, fmt::format("{}{}", time ? duration(*time) : "–", in_use ? "  (in use)" : ""));
    }
    if (button("Time both", "The median of five full frames from each memory, by the device's own clock.",
               shared_width(1))) {
        session_.time_sphere_memories();
    }
}

}  // namespace raylume::viewer
