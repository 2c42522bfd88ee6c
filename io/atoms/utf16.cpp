#include "io/atoms/utf16.h"

#include <iconv.h>

#include <bit>
#include <cstdint>

#include "scene/error.h"

namespace raylume {

bool is_utf16(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"); }

std::string from_utf16(std::string bytes) {
    std::string text(bytes.size() / 2 * 3, '\0');
    char* in = bytes.data();
    char* out = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (std::bit_cast<std::intptr_t>(converter) == -1) throw Error("this system cannot read UTF-16: save it as UTF-8");
    iconv(converter, &in, &unread, &out, &room);
    iconv_close(converter);
    text.resize(text.size() - room);
    if (unread > 0) text += '\0';
    return text;
}

}  // namespace raylume
