#include "io/atoms/open_atoms.h"

#include <algorithm>
#include <optional>

#include "io/atoms/readers.h"
#include "io/atoms/species.h"
#include "io/atoms/utf16.h"
#include "io/bulk/header_text.h"

namespace raylume {
namespace {

struct AtomReader {
    std::string_view format;
    std::string_view extensions;
    bool (*recognises)(std::string_view head);
    AtomFile (*open)(const SharedText&, Progress&);
};

constexpr AtomReader lammps{"lammps", ".lammpstrj .lammpsdump .dump", is_lammps_dump, open_lammps_dump};
constexpr AtomReader csv{"csv", ".csv .tsv", is_csv, open_csv};
constexpr AtomReader readers[] = {
    lammps,
    {"mmcif", ".cif .mmcif .pdbx", is_mmcif, open_mmcif},
    {"pdb", ".pdb .ent .pdb1 .pdb2 .pdbqt", is_pdb, open_pdb},
    {"xyz", ".xyz .extxyz .exyz", is_xyz, open_xyz},
    {"gro", ".gro", nullptr, open_gro},
    csv,
};

const AtomReader* reader_of(const Probe& probe) {
    if (probe.folder) return nullptr;
    const std::string inflated = is_utf16(probe.inflated_head) ? from_utf16(probe.inflated_head) : probe.inflated_head;
    const bool marked = inflated.starts_with(header_text::byte_order_mark);
    const std::string head = header_text::lower(header_text::trim(std::string_view(inflated).substr(marked ? 3 : 0)));
    const auto recognises = [&](const AtomReader& reader) { return reader.recognises && reader.recognises(head); };
    const auto* named = std::ranges::find_if(readers, [&](const AtomReader& reader) {
        return std::ranges::count(header_text::split(reader.extensions), probe.extension) > 0;
    });
    if (named == std::end(readers)) {
        const auto* found = head.find('\0') == std::string::npos ? std::ranges::find_if(readers, recognises) : named;
        return found == std::end(readers) ? nullptr : found;
    }
    if (recognises(lammps)) return &lammps;
    // Scanners write bare points to .xyz files, with no count.
    const bool counted = count_in(std::string_view(head).substr(0, head.find_first_of("\r\n"))).has_value();
    return named->open == open_xyz && !counted && recognises(csv) ? &csv : named;
}

/// Turns whatever goes wrong into a FileError.
template <typename Work>
auto blaming(const std::filesystem::path& path, const Work& work) {
    try {
        return work();
    } catch (const Cancelled&) {
        throw;
    } catch (const FileError&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw FileError(path, "there is not enough memory to read it");
    } catch (const std::exception& error) {
        throw FileError(path, error.what());
    }
}

}  // namespace

bool holds_atoms(const Probe& probe) { return reader_of(probe) != nullptr; }

std::shared_ptr<const AtomSource> open_atoms(const std::filesystem::path& path, Progress& progress) {
    return blaming(path, [&] {
        const Probe probe(path);
        const AtomReader* reader = reader_of(probe);
        if (reader == nullptr) throw Error("the format is none of " + std::string(atom_format_names));
        const auto text = std::make_shared<const AtomText>(probe, progress);
        progress.begin("Reading " + path.filename().string(), text->size());
        AtomFile file = reader->open(text, progress);

        // The source reads frame 0 first, and only once. Particles keep the size that they get there.
        auto read = [path, read = std::move(file.read), radius = std::optional<double>()](std::int64_t index) mutable {
            return blaming(path, [&] {
                AtomFrame frame = read(index);
                const std::optional<double> chosen = choose_species(frame, radius);
                if (index == 0) radius = chosen;
                return frame;
            });
        };
        AtomInfo known{.format = std::string(reader->format), .frames = file.frames, .notes = std::move(file.notes)};
        return std::make_shared<const AtomSource>(std::move(known), std::move(read));
    });
}

}  // namespace raylume
