#include "draco/draco_mesh.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "failure.hpp"

namespace sward::io {
namespace {

void check_count(std::uint64_t count, std::size_t most, const char* what) {
    if (count > most) fail("a Draco mesh has ", count, ' ', what, ", and the limit leaves room for ", most);
}

/// The decoder allocates what the stream asks for, and a few bytes can ask for gigabytes.
void check_header(draco::DecoderBuffer buffer, std::size_t most_vertices, std::size_t most_triangles) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() || header.encoder_type != draco::TRIANGULAR_MESH)
        fail("the glTF is corrupt: a Draco mesh has no header");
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
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
        whole = whole && draco::DecodeVarint(&triangles, &buffer) && draco::DecodeVarint(&vertices, &buffer);
    } else {
        std::uint8_t traversal = 0;
        whole = whole && buffer.Decode(&traversal) && draco::DecodeVarint(&vertices, &buffer) &&
                draco::DecodeVarint(&triangles, &buffer);
    }
    if (!whole) fail("the glTF is corrupt: a Draco mesh ends in its header");
    check_count(triangles, most_triangles, "triangles");
    check_count(vertices, most_vertices, "vertices");
}

}  // namespace

DracoMesh decode_draco_mesh(std::string_view bytes, std::span<const std::uint32_t> ids, std::size_t most_vertices,
                            std::size_t most_triangles) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    check_header(buffer, most_vertices, most_triangles);
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok())
        fail("the glTF is corrupt: a Draco mesh cannot be unpacked: ", decoded.status().error_msg_string());
    const draco::Mesh& mesh = *decoded.value();
    check_count(mesh.num_points(), most_vertices, "vertices");  // Seams add to those of the header.

    DracoMesh out;
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(face)) out.indices.push_back(corner.value());
    }
    for (const std::uint32_t id : ids) {
        const draco::PointAttribute* from = mesh.GetAttributeByUniqueId(id);
        if (from == nullptr) fail("the glTF is corrupt: a Draco mesh lacks attribute ", id);
        DracoMesh::Attribute& attribute = out.attributes[id];
        attribute.is_scaled = from->normalized() || !draco::IsDataTypeIntegral(from->data_type());
        attribute.values.resize(mesh.num_points());
        for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
            const draco::AttributeValueIndex index = from->mapped_index(point);
            if (index.value() >= from->size() || !from->ConvertValue(index, 4, attribute.values[point.value()].data()))
                fail("the glTF is corrupt: attribute ", id, " of a Draco mesh lacks a value");
        }
    }
    return out;
}

}  // namespace sward::io
