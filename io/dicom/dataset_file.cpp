#include "io/dicom/dataset_file.h"

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcdict.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcistrmf.h>
#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/oflog/oflog.h>

#include <array>
#include <cstdlib>

#include "io/imaging/own_folder.h"
#include "scene/error.h"

namespace raylume::dicom {
namespace {

/// Longer values, such as makers' private headers, stay on the disk unless they are asked for.
constexpr Uint32 longest_loaded_value = 1024;

bool configure_dcmtk() {
    OFLog::configure(OFLogger::OFF_LOG_LEVEL);
    // Some archives and anonymisers write known attributes as UN, or get these details wrong.
    dcmEnableUnknownVRConversion.set(OFTrue);
    dcmAcceptUnexpectedImplicitEncoding.set(OFTrue);
    dcmIgnoreFileMetaInformationGroupLength.set(OFTrue);
    dcmReplaceWrongDelimitationItem.set(OFTrue);
    if (dcmDataDict.isDictionaryLoaded()) return true;
    // The tarball brings the dictionaries, for computers that have no DCMTK.
    DcmDataDictionary& dictionary = dcmDataDict.wrlock();
    const bool loaded = dictionary.loadDictionary((own_folder() / "dicom.dic").c_str()) &&
                        dictionary.loadDictionary((own_folder() / "private.dic").c_str());
    dcmDataDict.wrunlock();
    return loaded;
}

/// The element in which parsing failed has the length that it claimed, but not the value.
void drop_unfinished_element(DcmItem& data) {
    for (DcmObject* each = data.nextInContainer(nullptr); each != nullptr; each = data.nextInContainer(each)) {
        if (each->transferState() == ERW_ready) continue;
        delete data.remove(each);
        return;
    }
}

}  // namespace

/// DCMTK recurses into nested sequences without a limit, so this stream runs dry before the stack does.
class NestingLimitedStream final : public DcmInputFileStream {
public:
    using DcmInputFileStream::DcmInputFileStream;

    offile_off_t avail() override {
        constexpr std::intptr_t most_stack_bytes = 128 << 10;  // Some hundreds of levels; real files have under ten.
        const auto here = reinterpret_cast<std::intptr_t>(__builtin_frame_address(0));
        if (stack_start_ == 0) stack_start_ = here;
        too_deep_ = too_deep_ || std::abs(stack_start_ - here) > most_stack_bytes;
        return too_deep_ ? 0 : DcmInputFileStream::avail();
    }
    [[nodiscard]] bool too_deep() const { return too_deep_; }

private:
    std::intptr_t stack_start_ = 0;
    bool too_deep_ = false;
};

struct DatasetFile::Parser {
    explicit Parser(const std::filesystem::path& path) : stream(path.c_str()) {}

    NestingLimitedStream stream;
    DcmFileFormat file;
};

DatasetFile::DatasetFile(const std::filesystem::path& path) {
    static const bool has_dictionary = configure_dcmtk();
    if (!has_dictionary) throw FileError(path, "DCMTK's dictionary, dicom.dic, is missing; set DCMDICTPATH to it");

    parser_ = std::make_unique<Parser>(path);
    auto& [stream, file] = *parser_;
    file.transferInit();
    // Float Pixel Data is the first of the three tags that can hold pixels.
    const OFCondition status =
        file.readUntilTag(stream, EXS_Unknown, EGL_noChange, longest_loaded_value, DCM_FloatPixelData);
    if (status.bad()) drop_unfinished_element(*file.getDataset());
    file.transferEnd();
    if (stream.too_deep()) {
        fault_ = "its sequences are nested too deeply";
    } else if (status.bad()) {
        fault_ = std::string("the DICOM header is truncated or damaged (") + status.text() + ")";
    } else {
        pixel_element_ = read_pixel_element();
    }
}

DatasetFile::~DatasetFile() = default;

std::optional<DatasetFile::PixelElement> DatasetFile::read_pixel_element() {
    parser_->stream.putback();  // To the tag that stopped the parser.
    std::array<std::byte, 12> head{};
    if (!read(std::span(head).first(8))) return std::nullopt;
    const auto number = [&, big = big_endian()](std::size_t at, std::size_t bytes) {
        std::uint32_t value = 0;
        for (std::size_t i = 0; i < bytes; ++i) {
            value = value << 8U | std::to_integer<std::uint32_t>(head.at(at + (big ? i : bytes - 1 - i)));
        }
        return value;
    };
    const DcmTagKey tag(static_cast<Uint16>(number(0, 2)), static_cast<Uint16>(number(2, 2)));
    if (tag != DCM_PixelData && tag != DCM_FloatPixelData && tag != DCM_DoubleFloatPixelData) return std::nullopt;

    // Some files misstate their syntax. A length is even, so it never starts with the letter of OB, OW or UN.
    const bool explicit_vr = (head[4] == std::byte{'O'} || head[4] == std::byte{'U'}) && number(6, 2) == 0;
    if (explicit_vr && !read(std::span(head).last(4))) return std::nullopt;
    const std::uint32_t length = number(explicit_vr ? 8 : 4, 4);
    return PixelElement{.length = length == DCM_UndefinedLength ? std::nullopt : std::optional(length),
                        .is_float = tag != DCM_PixelData,
                        .is_words = explicit_vr && head[5] == std::byte{'W'}};
}

DcmItem& DatasetFile::dataset() { return *parser_->file.getDataset(); }

std::string DatasetFile::transfer_syntax() {
    OFString uid;
    parser_->file.getMetaInfo()->findAndGetOFString(DCM_TransferSyntaxUID, uid);
    return {uid.c_str(), uid.size()};
}

bool DatasetFile::big_endian() { return parser_->file.getDataset()->getOriginalXfer() == EXS_BigEndianExplicit; }

bool DatasetFile::deflated() {
    return parser_->file.getDataset()->getOriginalXfer() == EXS_DeflatedLittleEndianExplicit;
}

bool DatasetFile::read(std::span<std::byte> out) {
    while (!out.empty()) {
        const offile_off_t count = parser_->stream.read(out.data(), static_cast<offile_off_t>(out.size()));
        if (count <= 0) return false;
        out = out.subspan(static_cast<std::size_t>(count));
    }
    return true;
}

bool DatasetFile::skip(std::uint64_t bytes) {
    while (bytes > 0) {
        const offile_off_t count = parser_->stream.skip(static_cast<offile_off_t>(bytes));
        if (count <= 0) return false;
        bytes -= static_cast<std::uint64_t>(count);
    }
    return true;
}

std::uint64_t DatasetFile::offset() const { return static_cast<std::uint64_t>(parser_->stream.tell()); }

}  // namespace raylume::dicom
