#pragma once
#include <glm/vec4.hpp>
#include <vector>

#include "render/texels.h"

namespace raylume {

/// A transfer function sampled for one layer's texels. render/rays/transfer.h and guide.h say what the entries hold.
struct TransferTables {
    static constexpr int most_texture_entries = 4096;

    /// For a texture with linear filtering; half floats are precise enough. As short as the function allows, since
    /// rays read it at every step.
    std::vector<glm::vec4> texture;
    std::vector<glm::vec4> tables;

    /// Fetched values between which the function varies. They lie at the second and the second last entry.
    double low = 0;
    double high = 1;
    double visible_low = 0;
    double visible_high = 0;
    double peak = 1;      ///< The extinction per `unit` that an entry of 1 stands for.
    double steepest = 1;  ///< The most that opacity * colour changes per (high - low).

    int gradient_points = 0;    ///< How many entries at the end of `tables` are gradient points.
    double magnitude_unit = 1;  ///< What a magnitude of 1 among them stands for, in data values per world unit.
};

/// Holds extinction in dvr mode, and opacity otherwise.
TransferTables make_transfer_tables(const TransferFunction& function, const TexelMeaning& meaning, Mode mode);

/// Each entry of the texture as four half floats, then its difference to the next as four more. One load of these
/// and a blend by hand are quicker than a filtered fetch, since the voxels keep a GPU's texture units busy.
std::vector<std::uint64_t> half_float_pairs(const TransferTables& tables);

}  // namespace raylume
