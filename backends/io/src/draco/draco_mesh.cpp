#include "draco/draco_mesh.hpp"

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "failure.hpp"

namespace sward::io {
namespace {

constexpr std::size_t most_attributes = 32;
constexpr std::size_t most_components = 4 * most_attributes;

template <class... Parts>
[[noreturn]] void corrupt_mesh(const Parts&... parts) {
    fail("the glTF is corrupt: a Draco mesh ", parts...);
}

void check_count(std::uint64_t count, std::size_t most, const char* what) {
    if (count > most) fail("a Draco mesh has ", count, ' ', what, ", and the limit leaves room for ", most);
}

/// The decoder allocates what the stream asks for, and a few bytes can ask for gigabytes.
draco::DracoHeader checked_header(draco::DecoderBuffer buffer, std::size_t most_vertices, std::size_t most_triangles) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() || header.encoder_type != draco::TRIANGULAR_MESH)
        corrupt_mesh("has no header");
    if (header.version_major != 2 || header.version_minor != 2) {
        fail("a Draco mesh is in version ", header.version_major, '.', header.version_minor,
             " of its format, and glTF has 2.2: export it again");
    }
    buffer.set_bitstream_version(DRACO_BITSTREAM_VERSION(2, 2));
    draco::GeometryMetadata metadata;
    bool whole =
        (header.flags & METADATA_FLAG_MASK) == 0 || draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata);
    std::uint32_t vertices = 0;
    std::uint32_t triangles = 0;
    std::uint8_t seamed_attributes = 0;
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
        whole = whole && draco::DecodeVarint(&triangles, &buffer) && draco::DecodeVarint(&vertices, &buffer);
    } else if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING) {
        std::uint8_t traversal = 0;
        whole = whole && buffer.Decode(&traversal) && draco::DecodeVarint(&vertices, &buffer) &&
                draco::DecodeVarint(&triangles, &buffer) && buffer.Decode(&seamed_attributes);
    } else {
        corrupt_mesh("has an unknown encoding");
    }
    if (!whole) corrupt_mesh("ends in its header");
    check_count(triangles, most_triangles, "triangles");
    check_count(vertices, most_vertices, "vertices");
    check_count(seamed_attributes, most_attributes, "attributes");
    return header;
}

/// The list has groups, each with a head of `head_bytes`, and then each group's attributes.
void check_attributes(draco::DecoderBuffer buffer, std::int64_t head_bytes) {
    const auto need = [](bool whole) {
        if (!whole) corrupt_mesh("ends in its list of attributes");
    };
    const auto skip = [&](std::int64_t bytes) {
        need(bytes <= buffer.remaining_size());
        buffer.Advance(bytes);
    };
    std::uint8_t groups = 0;
    need(buffer.Decode(&groups));
    check_count(groups, most_attributes, "attributes");
    skip(groups * head_bytes);
    std::uint64_t attributes = 0;
    std::uint64_t components = 0;
    for (int group = 0; group < groups; ++group) {
        std::uint32_t count = 0;
        need(draco::DecodeVarint(&count, &buffer));
        check_count(attributes += count, most_attributes, "attributes");
        for (std::uint32_t n = 0; n < count; ++n) {
            std::array<std::uint8_t, 4> form{};  // Its meaning, type, components, and whether it is normalised.
            std::uint32_t id = 0;
            need(buffer.Decode(form.data(), form.size()) && draco::DecodeVarint(&id, &buffer));
            check_count(components += form[2], most_components, "numbers to a vertex");
        }
        skip(count);  // How each is packed.
    }
}

/// The list of attributes follows the triangles, so only the decoder can find it.
template <class Decoder, int head_bytes>
class BoundedDecoder final : public Decoder {
public:
    explicit BoundedDecoder(std::size_t most_vertices) : most_vertices_(most_vertices) {}

protected:
    bool DecodePointAttributes() override {
        check_count(this->point_cloud()->num_points(), most_vertices_, "vertices");  // Seams add to the header's.
        check_attributes(*this->buffer(), head_bytes);
        return Decoder::DecodePointAttributes();
    }

private:
    std::size_t most_vertices_;
};

}  // namespace

DracoMesh decode_draco_mesh(std::string_view bytes, std::span<const std::uint32_t> ids, std::size_t most_vertices,
                            std::size_t most_triangles) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    const draco::DecoderOptions options;
    draco::Mesh mesh;
    const draco::Status decoded =
        checked_header(buffer, most_vertices, most_triangles).encoder_method == draco::MESH_SEQUENTIAL_ENCODING
            ? BoundedDecoder<draco::MeshSequentialDecoder, 0>(most_vertices).Decode(options, &buffer, &mesh)
            : BoundedDecoder<draco::MeshEdgebreakerDecoder, 3>(most_vertices).Decode(options, &buffer, &mesh);
    if (!decoded.ok()) corrupt_mesh("cannot be unpacked: ", decoded.error_msg_string());

    DracoMesh out;
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(face)) out.indices.push_back(corner.value());
    }
    for (const std::uint32_t id : ids) {
        const draco::PointAttribute* from = mesh.GetAttributeByUniqueId(id);
        if (from == nullptr) corrupt_mesh("lacks attribute ", id);
        DracoMesh::Attribute& attribute = out.attributes[id];
        attribute.is_scaled = from->normalized() || !draco::IsDataTypeIntegral(from->data_type());
        attribute.values.resize(mesh.num_points());
        for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
            const draco::AttributeValueIndex index = from->mapped_index(point);
            if (index.value() >= from->size() || !from->ConvertValue(index, 4, attribute.values[point.value()].data()))
                corrupt_mesh("lacks a value of attribute ", id);
        }
    }
    return out;
}

}  // namespace sward::io
