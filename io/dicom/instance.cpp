#include "io/dicom/instance.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "io/bulk/header_text.h"
#include "io/dicom/attributes.h"
#include "io/dicom/pixel_layout.h"
#include "scene/error.h"

namespace raylume::dicom {
namespace {

bool lists(const std::string& values, std::string_view wanted) {
    return std::ranges::count(header_text::split(values, "\\ "), wanted) > 0;
}

/// Looks for an attribute in a frame's own functional groups, then in the shared ones, then in the data set.
class FrameAttributes {
public:
    FrameAttributes(Attributes own, Attributes shared, Attributes data) : own_(own), shared_(shared), data_(data) {}

    [[nodiscard]] Attributes holder(const DcmTagKey& group, const DcmTagKey& tag) const {
        for (const Attributes& groups : {own_, shared_}) {
            if (const Attributes item = groups.first_item(group); item.has(tag)) return item;
        }
        return data_;
    }
    [[nodiscard]] std::vector<double> numbers(const DcmTagKey& group, const DcmTagKey& tag) const {
        return holder(group, tag).numbers(tag);
    }
    [[nodiscard]] std::optional<double> number(const DcmTagKey& group, const DcmTagKey& tag) const {
        return holder(group, tag).number(tag);
    }
    [[nodiscard]] std::string text(const DcmTagKey& group, const DcmTagKey& tag) const {
        return holder(group, tag).text(tag);
    }
    [[nodiscard]] const Attributes& data() const { return data_; }

private:
    Attributes own_;
    Attributes shared_;
    Attributes data_;
};

void read_placement(const FrameAttributes& from, Frame& frame) {
    const auto placing = [&](const DcmTagKey& group, const DcmTagKey& tag) {
        const std::vector<double> values = from.numbers(group, tag);
        // Nuclear medicine keeps them with the detector.
        return values.empty() ? from.data().first_item(DCM_DetectorInformationSequence).numbers(tag) : values;
    };
    if (const auto p = placing(DCM_PlanePositionSequence, DCM_ImagePositionPatient); p.size() == 3) {
        frame.position = {p[0], p[1], p[2]};
    }
    if (const auto o = placing(DCM_PlaneOrientationSequence, DCM_ImageOrientationPatient); o.size() == 6) {
        const Orientation axes{glm::normalize(glm::dvec3(o[0], o[1], o[2])),
                               glm::normalize(glm::dvec3(o[3], o[4], o[5]))};
        if (glm::length(glm::cross(axes[0], axes[1])) > 0.5) frame.orientation = axes;
    }
    for (const DcmTagKey& tag : {DCM_PixelSpacing, DCM_ImagerPixelSpacing, DCM_NominalScannedPixelSpacing}) {
        const std::vector<double> steps = from.numbers(DCM_PixelMeasuresSequence, tag);
        if (steps.empty() || steps.front() <= 0 || steps.back() <= 0) continue;
        frame.pixel_spacing = {steps.back(), steps.front()};
        break;
    }
    for (const DcmTagKey& tag : {DCM_SpacingBetweenSlices, DCM_SliceThickness}) {
        const double step = from.number(DCM_PixelMeasuresSequence, tag).value_or(0);
        if (step == 0) continue;
        frame.nominal_slice_step = step;
        break;
    }
}

void read_meaning(const FrameAttributes& from, Frame& frame) {
    const Attributes& data = from.data();
    frame.slope = from.number(DCM_PixelValueTransformationSequence, DCM_RescaleSlope)
                      .value_or(data.number(DCM_DoseGridScaling).value_or(1));
    if (frame.slope == 0) frame.slope = 1;
    frame.intercept = from.number(DCM_PixelValueTransformationSequence, DCM_RescaleIntercept).value_or(0);
    frame.echo =
        from.number(DCM_MREchoSequence, DCM_EffectiveEchoTime).value_or(data.number(DCM_EchoNumbers).value_or(0));
    frame.time_point = from.number(DCM_FrameContentSequence, DCM_TemporalPositionIndex)
                           .value_or(data.number(DCM_TemporalPositionIdentifier).value_or(0));
    frame.trigger_time = from.number(DCM_CardiacSynchronizationSequence, DCM_NominalCardiacTriggerDelayTime)
                             .value_or(data.number(DCM_TriggerTime).value_or(0));

    const std::string kinds =
        from.text(DCM_MRImageFrameTypeSequence, DCM_ComplexImageComponent) + '\\' + data.text(DCM_ImageType);
    if (lists(kinds, "P") || lists(kinds, "PHASE")) frame.component = "phase";
    if (lists(kinds, "R") || lists(kinds, "REAL")) frame.component = "real";
    if (lists(kinds, "I") || lists(kinds, "IMAGINARY")) frame.component = "imaginary";
}

/// A dose grid gives one position, and the distance of each frame along the normal.
void apply_frame_offsets(const Attributes& data, std::vector<Frame>& frames) {
    const std::vector<double> offsets = data.numbers(DCM_GridFrameOffsetVector);
    if (offsets.size() < frames.size()) return;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        Frame& frame = frames[i];
        if (!frame.position || !frame.orientation) continue;
        *frame.position += (offsets[i] - offsets[0]) * glm::cross((*frame.orientation)[0], (*frame.orientation)[1]);
    }
}

void read_frames(const Attributes& data, Instance& instance) {
    const Attributes none(nullptr);
    const Attributes shared = data.first_item(DCM_SharedFunctionalGroupsSequence);
    const std::vector<Attributes> own = data.items(DCM_PerFrameFunctionalGroupsSequence);
    instance.enhanced = !own.empty();
    for (std::size_t i = 0; i < instance.frames.size(); ++i) {
        const FrameAttributes from(i < own.size() ? own[i] : none, shared, data);
        read_placement(from, instance.frames[i]);
        read_meaning(from, instance.frames[i]);
    }
    apply_frame_offsets(data, instance.frames);

    const FrameAttributes middle(own.empty() ? none : own[own.size() / 2], shared, data);
    const std::string unit = middle.text(DCM_PixelValueTransformationSequence, DCM_RescaleType);
    instance.hounsfield = instance.modality == "CT" && instance.format.channels() == 1 && !instance.auxiliary &&
                          (unit.empty() || unit.starts_with("HU") || unit == "US");
    const std::optional<double> centre = middle.number(DCM_FrameVOILUTSequence, DCM_WindowCenter);
    const double width = middle.number(DCM_FrameVOILUTSequence, DCM_WindowWidth).value_or(0);
    if (centre && width > 0) instance.window = {*centre - width / 2, *centre + width / 2};
}

void read_identity(const Attributes& data, Instance& instance) {
    instance.series_uid = data.text(DCM_SeriesInstanceUID);
    instance.instance_uid = data.text(DCM_SOPInstanceUID);
    instance.modality = data.readable_text(DCM_Modality);
    instance.description = data.readable_text(DCM_SeriesDescription);
    instance.series_number = data.number(DCM_SeriesNumber);
    instance.slice_location = data.number(DCM_SliceLocation);
    instance.instance_number = data.number(DCM_InstanceNumber).value_or(0);
    instance.acquisition_number = data.number(DCM_AcquisitionNumber).value_or(0);
    // YYYYMMDD and HHMMSS as one number: it serves only to put pictures in order, across midnight too.
    instance.acquisition_time =
        data.number(DCM_AcquisitionDate).value_or(0) * 1e6 + data.number(DCM_AcquisitionTime).value_or(0);
    const std::string kinds = data.text(DCM_ImageType);
    instance.auxiliary = lists(kinds, "LOCALIZER") || instance.modality == "SEG";
    instance.mosaic = lists(kinds, "MOSAIC");
}

}  // namespace

Instance read_instance(const std::filesystem::path& path) {
    DatasetFile file(path);
    const Attributes data(&file.dataset());
    Instance instance{.path = path};
    read_identity(data, instance);
    if (!data.has(DCM_BitsAllocated) && !file.pixel_element()) {
        instance.problem = file.fault();
        return instance;
    }
    try {
        read_pixel_layout(file, instance);
    } catch (const Error& error) {
        instance.problem = error.what();
        instance.frames.resize(1);  // Enough to list it with its series.
    }
    read_frames(data, instance);
    return instance;
}

}  // namespace raylume::dicom
