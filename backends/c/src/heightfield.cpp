#include "sward/heightfield.hpp"

#include <limits>

#include "grass.hpp"

namespace sward::c {
namespace {

static_assert(SWARD_BILINEAR == static_cast<int>(Triangulation::bilinear) &&
              SWARD_ALTERNATING_COLUMNS_ANTI == static_cast<int>(Triangulation::alternating_columns_anti));

/// Copies of the host's arrays, or the promise to tell it when its own are free.
class HostArrays {
public:
    explicit HostArrays(bool copies) : copies_(copies) {}
    HostArrays(const HostArrays&) = delete;
    HostArrays& operator=(const HostArrays&) = delete;
    ~HostArrays() {
        if (release_ != nullptr) release_(user_);
    }

    template <class T>
    Samples<T> hold(const void* values, std::size_t columns, std::size_t rows, const char* name) {
        const std::span<const T> array = array_of(static_cast<const T*>(values), columns * rows, name);
        if (!copies_) return {array};
        const auto copy = std::make_shared<const std::vector<T>>(array.begin(), array.end());
        kept_.push_back(copy);
        return {*copy};
    }

    void release_with(void (*release)(void*), void* user) {
        release_ = release;
        user_ = user;
    }

private:
    bool copies_;
    std::vector<std::shared_ptr<const void>> kept_;
    void (*release_)(void*) = nullptr;
    void* user_ = nullptr;
};

HeightfieldDesc heightfield_from(const sward_heightfield_desc& from, HostArrays& arrays) {
    check_choice(from.format, SWARD_UINT16, "desc->format");
    check_choice(from.triangulation, SWARD_ALTERNATING_COLUMNS_ANTI, "desc->triangulation");
    HeightfieldDesc desc{.origin = from_c(from.origin),
                         .spacing = {or_default(from.spacing.x, 1.0), or_default(from.spacing.z, 1.0)},
                         .posts = {from.posts_x, from.posts_z},
                         .height_scale = or_default(from.height_scale, 1.0),
                         .height_offset = from.height_offset,
                         .triangulation = static_cast<Triangulation>(from.triangulation)};
    if (from.format == SWARD_UINT16) {
        desc.heights = arrays.hold<std::uint16_t>(from.heights, from.posts_x, from.posts_z, "desc->heights");
    } else {
        desc.heights = arrays.hold<float>(from.heights, from.posts_x, from.posts_z, "desc->heights");
    }
    if (from.holes != nullptr && from.posts_x > 0 && from.posts_z > 0) {
        desc.holes = arrays.hold<std::uint8_t>(from.holes, from.posts_x - 1, from.posts_z - 1, "desc->holes");
    }
    for (const sward_layer& layer : array_of(from.layers, from.layer_count, "desc->layers")) {
        desc.layers.push_back(
            {.id = LayerId{layer.id},
             .size = {layer.texels_x, layer.texels_z},
             .weights = arrays.hold<std::uint8_t>(layer.weights, layer.texels_x, layer.texels_z, "a layer's weights")});
    }
    return desc;
}

}  // namespace
}  // namespace sward::c

using namespace sward::c;

sward_result sward_heightfield_create(const sward_heightfield_desc* desc, sward_heightfield* heightfield) {
    return guarded("sward_heightfield_create", [&] {
        const sward_heightfield_desc from = read_struct(desc, "desc");
        given(heightfield, "heightfield");
        const auto arrays = std::make_shared<HostArrays>(from.release == nullptr);
        sward::HeightfieldDesc whole = heightfield_from(from, *arrays);
        whole.owner = arrays;
        *heightfield = add(std::make_shared<HeightfieldObject>(require(sward::Heightfield::create(std::move(whole)))));
        arrays->release_with(from.release, from.user);
    });
}

sward_result sward_ground_height(sward_heightfield heightfield, double x, double z, double* height) {
    return guarded("sward_ground_height", [&] {
        const auto ground = find<HeightfieldObject>(heightfield)->surface->ground_at({x, z});
        *given(height, "height") = ground ? ground->height : std::numeric_limits<double>::quiet_NaN();
    });
}
