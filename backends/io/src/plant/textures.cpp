#include "plant/textures.hpp"

#include <webp/decode.h>

#include "failure.hpp"
#include "image/texture.hpp"
#include "sward/io/limits.hpp"

namespace sward::io {
namespace {

MeshTexture read_webp(const std::string& bytes, std::uint64_t most_bytes) {
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(data, bytes.size(), &features) != VP8_STATUS_OK) fail("the WebP is truncated or corrupt");
    if (features.has_animation != 0) fail("this WebP is an animation: save one frame of it");
    MeshTexture texture = blank_texture(static_cast<std::uint32_t>(features.width),
                                        static_cast<std::uint32_t>(features.height), most_bytes);
    if (WebPDecodeRGBAInto(data, bytes.size(), texture.pixels.data(), texture.pixels.size(), 4 * features.width) ==
        nullptr)
        fail("the WebP is truncated or corrupt");
    return texture;
}

}  // namespace

MeshTexture read_plant_texture(Input& input, std::uint64_t most_bytes) {
    const std::string start = input.start(12);
    if (start.starts_with("RIFF") && start.ends_with("WEBP"))
        return read_webp(input.read_all(limits::max_mesh_file_bytes), most_bytes);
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
