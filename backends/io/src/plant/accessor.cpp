#include "plant/accessor.hpp"

#include <algorithm>
#include <bit>

#include "bytes.hpp"

namespace sward::io {
namespace {

enum class Component : std::uint16_t { i8 = 5120, u8 = 5121, i16 = 5122, u16 = 5123, u32 = 5125, f32 = 5126 };

Component component_in(const Json& object) {
    const std::size_t code = required_uint_in(object, "componentType");
    if (code < 5120 || code > 5126 || code == 5124) corrupt("an accessor has component type ", code);
    return static_cast<Component>(code);
}

/// Elements of one type, a stride apart, that have been checked to lie inside their buffer view.
class Elements {
public:
    /// `place` has the view and the offset.
    Elements(GltfFile& file, const Json& place, Component type, std::size_t components, std::size_t count)
        : type_(type),
          size_(type <= Component::u8    ? 1
                : type <= Component::u16 ? 2
                                         : 4) {
        const std::size_t view = required_uint_in(place, "bufferView");
        const std::size_t offset = uint_in(place, "byteOffset").value_or(0);
        const std::size_t element = size_ * components;
        bytes_ = file.bytes_of_view(view);
        stride_ = std::max(uint_in(file.item("bufferViews", view, "buffer view"), "byteStride").value_or(0), element);
        if (offset > bytes_.size() ||
            (count > 0 && std::uint64_t{count - 1} * stride_ + element > bytes_.size() - offset))
            corrupt("an accessor runs past the end of buffer view ", view);
        bytes_.remove_prefix(offset);
    }

    float number(std::size_t element, std::size_t component) const {
        const std::uint32_t word = from_little_endian(bytes_.substr(element * stride_ + component * size_, size_));
        switch (type_) {
            case Component::f32: return std::bit_cast<float>(word);
            case Component::i8: return static_cast<std::int8_t>(word);
            case Component::i16: return static_cast<std::int16_t>(word);
            default: return static_cast<float>(word);
        }
    }

private:
    std::string_view bytes_;
    Component type_;
    std::size_t size_ = 0;
    std::size_t stride_ = 0;
};

/// `at(item, component)` is where a number goes.
template <class Item, class At>
std::vector<Item> read_items(GltfFile& file, std::size_t accessor, std::size_t components, std::size_t most, At at) {
    const Json& from = file.item("accessors", accessor, "accessor");
    const std::size_t count = required_uint_in(from, "count");
    if (count > most) fail("accessor ", accessor, " has ", count, " elements, and the limit leaves room for ", most);
    const float unit = unit_of_accessor(file, accessor);
    std::vector<Item> out(count, Item(0));
    const auto copy = [&](const Elements& elements, std::size_t element, std::size_t to) {
        for (std::size_t c = 0; c < components; ++c) {
            const float number = elements.number(element, c);
            at(out[to], static_cast<int>(c)) = unit == 1 ? number : std::max(number / unit, -1.0F);
        }
    };
    if (uint_in(from, "bufferView")) {
        const Elements elements(file, from, component_in(from), components, count);
        for (std::size_t i = 0; i < count; ++i) copy(elements, i, i);
    }
    if (const Json& sparse = member_of(from, "sparse"); !sparse.is_null()) {
        const std::size_t changed = required_uint_in(sparse, "count");
        if (changed > count) corrupt("sparse accessor ", accessor, " has too many values");
        const Json& places = member_of(sparse, "indices");
        const Elements indices(file, places, component_in(places), 1, changed);
        const Elements values(file, member_of(sparse, "values"), component_in(from), components, changed);
        for (std::size_t i = 0; i < changed; ++i) {
            const float to = indices.number(i, 0);
            if (!(to >= 0 && to < static_cast<float>(count))) corrupt("a sparse index is out of range");
            copy(values, i, static_cast<std::size_t>(to));
        }
    }
    return out;
}

}  // namespace

float unit_of_accessor(const GltfFile& file, std::size_t accessor) {
    const Json& from = file.item("accessors", accessor, "accessor");
    const Json& normalised = member_of(from, "normalized");
    if (!normalised.is_boolean() || !normalised.get<bool>()) return 1;
    switch (component_in(from)) {
        case Component::i8: return 127;
        case Component::u8: return 255;
        case Component::i16: return 32767;
        case Component::u16: return 65535;
        default: return 1;
    }
}

std::vector<glm::vec4> read_accessor(GltfFile& file, std::size_t accessor, std::size_t least_components,
                                     std::size_t most_elements) {
    constexpr std::array<std::string_view, 4> types{"SCALAR", "VEC2", "VEC3", "VEC4"};
    const std::string_view type = string_in(file.item("accessors", accessor, "accessor"), "type");
    const auto components = static_cast<std::size_t>(std::ranges::find(types, type) - types.begin()) + 1;
    if (components < least_components || components > 4) corrupt("accessor ", accessor, " has the wrong type");
    return read_items<glm::vec4>(file, accessor, components, most_elements,
                                 [](glm::vec4& item, int c) -> float& { return item[c]; });
}

std::vector<glm::mat4> read_matrices(GltfFile& file, std::size_t accessor, std::size_t most_elements) {
    if (string_in(file.item("accessors", accessor, "accessor"), "type") != "MAT4")
        corrupt("accessor ", accessor, " has the wrong type");
    return read_items<glm::mat4>(file, accessor, 16, most_elements,
                                 [](glm::mat4& item, int c) -> float& { return item[c / 4][c % 4]; });
}

}  // namespace sward::io
