#include "plant/meshopt_view.hpp"

#include <meshoptimizer.h>

namespace sward::io {

std::string unpack_meshopt(const Json& extension, std::string_view packed, std::uint64_t most_bytes) {
    const std::size_t count = required_uint_in(extension, "count");
    const std::size_t stride = required_uint_in(extension, "byteStride");
    const std::string_view mode = string_in(extension, "mode");
    const std::string_view filter = string_in(extension, "filter");

    constexpr const char* too_new =
        "its meshopt data is in a newer form than can be read here: pack it with EXT_meshopt_compression (gltfpack "
        "-cc)";
    if (filter == "COLOR") fail(too_new);

    // The library asserts all this.
    const bool attributes = mode == "ATTRIBUTES";
    const bool indices = mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0);
    const bool mode_fits =
        attributes ? stride > 0 && stride <= 256 && stride % 4 == 0 : indices && (stride == 2 || stride == 4);
    const bool filter_fits = filter.empty() || filter == "NONE" ||
                             (attributes && (filter == "EXPONENTIAL" || (filter == "QUATERNION" && stride == 8) ||
                                             (filter == "OCTAHEDRAL" && stride <= 8)));
    if (!mode_fits || !filter_fits || count == 0)
        corrupt("a meshopt view's mode, filter, stride and count don't agree");
    const std::uint64_t size = std::uint64_t{count} * stride;
    if (size > most_bytes)
        fail("a meshopt view unpacks to ", size, " bytes, and the limit leaves room for ", most_bytes);

    std::vector<std::uint32_t> words((count * stride + 3) / 4);
    const auto* bytes = reinterpret_cast<const unsigned char*>(packed.data());
    const int error = attributes ? meshopt_decodeVertexBuffer(words.data(), count, stride, bytes, packed.size())
                      : mode == "INDICES"
                          ? meshopt_decodeIndexSequence(words.data(), count, stride, bytes, packed.size())
                          : meshopt_decodeIndexBuffer(words.data(), count, stride, bytes, packed.size());
    if (error != 0 && attributes && packed.starts_with('\xA1')) fail(too_new);
    if (error != 0) corrupt("a meshopt view cannot be unpacked");
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(words.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(words.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(words.data(), count, stride);
    return {reinterpret_cast<const char*>(words.data()), count * stride};
}

}  // namespace sward::io
