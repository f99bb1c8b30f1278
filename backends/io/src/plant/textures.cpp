#include "plant/textures.hpp"

#include "failure.hpp"
#include "image/texture.hpp"

namespace sward::io {

MeshTexture read_plant_texture(Input& input, std::uint64_t most_bytes) {
    const std::string start = input.start(12);
    const char* const unread = start.starts_with("\xABKTX 20") ? "KTX2"
                               : start.starts_with("\xABKTX")  ? "KTX"
                               : start.starts_with("DDS ")     ? "DDS"
                               : start.ends_with("ftypavif")   ? "AVIF"
                                                               : nullptr;
    if (unread != nullptr) {
        fail(unread,
             " images are not read: export it with PNG, JPEG or WebP, or give a mesh one of those as texture = "
             "\"IMAGE\"");
    }
    return read_texture(input, most_bytes);
}

bool is_cut_out(const MeshTexture& texture) {
    std::size_t opaque = 0;
    for (std::size_t alpha = 3; alpha < texture.pixels.size(); alpha += 4)
        opaque += texture.pixels[alpha] >= 128 ? 1 : 0;
    if (opaque == 0) fail("it is transparent everywhere, so nothing would be seen");
    return opaque < texture.pixels.size() / 4;
}

}  // namespace sward::io
