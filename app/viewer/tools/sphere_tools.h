#pragma once
#include "app/viewer/tools/tool.h"

namespace raylume::viewer {

/// Names the atom under the pointer, and selects its residue on a click. It never keeps the mouse.
std::unique_ptr<Tool> make_atom_tool(Session& session);

/// Adds, picks, moves, resizes and deletes spheres, in MouseMode::spheres.
std::unique_ptr<Tool> make_sphere_tool(Session& session);

}  // namespace raylume::viewer
