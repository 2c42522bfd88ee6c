#include "io/formats/nifti_placement.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "io/bulk/checks.h"
#include "io/bulk/placement.h"
#include "scene/error.h"

namespace raylume {
namespace {

/// Scales unit directions by `pixdim`.
void place_by_pixdim(const NiftiHeader& header, const glm::dmat3& directions, const glm::dvec3& origin,
                     VolumeInfo& info) {
    std::vector<glm::dvec3> steps;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double stated = std::abs(header.pixdim.at(axis + 1));
        const double spacing = info.size.at(axis) == 1 && !(stated > 0) ? 1 : stated_spacing(stated, info);
        steps.push_back(directions[static_cast<int>(axis)] * spacing + 0.0);
    }
    place_volume(info, steps, origin);
}

void place_by_sform(const NiftiHeader& header, VolumeInfo& info) {
    const auto column = [&](std::size_t i) {
        return glm::dvec3(header.srow[0].at(i), header.srow[1].at(i), header.srow[2].at(i));
    };
    std::vector<glm::dvec3> steps{column(0), column(1), column(2)};
    if (info.size[2] == 1 && steps[2] == glm::dvec3(0)) steps.pop_back();
    place_volume(info, steps, column(3));
}

void place_by_qform(const NiftiHeader& header, VolumeInfo& info) {
    const glm::dvec3 axis(header.quatern[0], header.quatern[1], header.quatern[2]);
    // Near a half turn, the root would magnify the rounding of the other three parts.
    const double rest = 1 - glm::dot(axis, axis);
    const double rounding = header.version == NiftiVersion::two ? 1e-15 : 1e-7;
    glm::dmat3 directions = glm::mat3_cast(glm::normalize(glm::dquat(rest > rounding ? std::sqrt(rest) : 0, axis)));
    if (header.pixdim[0] < 0) directions[2] = -directions[2];
    place_by_pixdim(header, directions, {header.qoffset[0], header.qoffset[1], header.qoffset[2]}, info);
}

void place_analyze(const NiftiHeader& header, VolumeInfo& info) {
    const glm::dvec3 left(1, 0, 0);
    const glm::dvec3 front(0, -1, 0);
    const glm::dvec3 up(0, 0, 1);
    // Transverse, coronal and sagittal; then the same three, flipped.
    const std::array<glm::dmat3, 6> orientations{{{left, front, up},
                                                  {left, up, front},
                                                  {front, up, left},
                                                  {left, -front, up},
                                                  {left, -up, front},
                                                  {front, up, -left}}};
    const auto orient = static_cast<std::size_t>(header.analyze_orient);
    place_by_pixdim(header, orientations.at(orient < orientations.size() ? orient : 0), glm::dvec3(0), info);

    const auto [i, j, k] = header.analyze_origin;
    const auto inside = [&](int index, std::size_t axis) { return index > 0 && index <= info.size.at(axis); };
    const glm::dvec3 middle = (glm::dvec3(info.size[0], info.size[1], info.size[2]) + 1.0) / 2.0;  // SPM's default.
    const glm::dvec3 origin = inside(i, 0) && inside(j, 1) && inside(k, 2) ? glm::dvec3(i, j, k) : middle;
    info.index_to_world[3] -= info.index_to_world * glm::dvec4(origin - 1.0, 0);
    info.notes.emplace_back("Analyze does not record left and right reliably; the radiological convention is assumed");
}

bool is_usable(const VolumeInfo& info) {
    try {
        check_volume_info(info);
        return true;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

void read_nifti_placement(const NiftiHeader& header, VolumeInfo& info) {
    info.length_unit = nifti_length_units.at(static_cast<unsigned>(header.xyzt_units) & 7U);
    info.anatomical = header.version == NiftiVersion::analyze || header.sform_code > 0 || header.qform_code > 0;
    if (header.version == NiftiVersion::analyze) return place_analyze(header, info);
    if (!info.anatomical) return place_by_pixdim(header, glm::dmat3(1), glm::dvec3(0), info);

    if (header.sform_code > 0) place_by_sform(header, info);
    if (header.qform_code > 0 && (header.sform_code <= 0 || !is_usable(info))) {
        if (header.sform_code > 0) info.notes.emplace_back("The sform is singular or not finite, so the qform is used");
        place_by_qform(header, info);
    }
    info.index_to_world = swap_ras_and_lps(info.index_to_world);
}

void write_nifti_placement(const VolumeInfo& info, NiftiHeader& header) {
    const auto* const unit = std::ranges::find(nifti_length_units, info.length_unit == "um" ? "µm" : info.length_unit);
    header.xyzt_units = unit == nifti_length_units.end() ? 0 : static_cast<int>(unit - nifti_length_units.begin());

    const glm::dmat4 to_ras = swap_ras_and_lps(info.index_to_world);
    const glm::dvec3 spacing = info.spacing();
    glm::dmat3 directions(to_ras);
    header.pixdim.fill(1);
    for (int axis = 0; axis < 3; ++axis) {
        const auto at = static_cast<std::size_t>(axis);
        header.srow.at(at) = {to_ras[0][axis], to_ras[1][axis], to_ras[2][axis], to_ras[3][axis]};
        header.qoffset.at(at) = to_ras[3][axis];
        header.pixdim.at(at + 1) = spacing[axis];
        directions[axis] /= spacing[axis];
    }
    header.sform_code = NIFTI_XFORM_SCANNER_ANAT;

    const auto skew = [&](int a, int b) { return std::abs(glm::dot(directions[a], directions[b])); };
    if (std::max({skew(0, 1), skew(0, 2), skew(1, 2)}) > 1e-4) return;
    header.pixdim[0] = glm::determinant(directions) < 0 ? -1 : 1;
    directions[2] *= header.pixdim[0];
    const glm::dquat turn = glm::normalize(glm::quat_cast(directions));
    const double sign = turn.w < 0 ? -1 : 1;
    header.quatern = {sign * turn.x, sign * turn.y, sign * turn.z};
    header.qform_code = NIFTI_XFORM_SCANNER_ANAT;
}

}  // namespace raylume
