#include "plant/mesh_plant.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <set>

#include "plant/detail_levels.hpp"
#include "plant/geometry.hpp"
#include "plant/mesh_parts.hpp"
#include "plant/rooting.hpp"
#include "plant/wind_masks.hpp"

namespace sward::io {
namespace {

/// Turns a glTF's scene, or the chosen plants in it, into one part for each variant and material at each level.
class PlantReader {
public:
    PlantReader(const MeshPlant& source, ReviewedPlant& out)
        : source_(source),
          out_(out),
          file_(source.path, out.loaded.files),
          scene_(flatten_scene(file_)),
          materials_(file_, source, out.loaded),
          geometry_(file_, scene_, materials_, source.vertex_colours.value_or(true), out.loaded) {}

    void read() {
        choose_plants();
        std::vector<std::vector<MeshLevel>> variants;
        if (is_whole_scene()) variants.push_back(read_levels(std::nullopt));
        for (std::size_t plant = 0; !is_whole_scene() && plant < plants_.size(); ++plant)
            variants.push_back(read_levels(plant));
        if (variants.empty()) fail("its scene has no triangles");
        materials_.check_given_texture();

        Mesh& mesh = out_.loaded.mesh;
        for (std::size_t variant = 0; variant < variants.size(); ++variant) {
            mesh.levels = std::move(variants[variant]);
            require(validate(mesh));
            set_root(mesh.levels, variant);
            measure(mesh.levels.front());
            if (mesh.levels.size() == 1) generate_levels(mesh);
            variants[variant] = std::move(mesh.levels);
        }
        mesh.levels = merge(variants);
        require(validate(mesh));
        if (is_whole_scene()) review_layout();
        if (source_.vertex_colours.has_value() && !geometry_.has_seen_colours())
            note("vertex_colours has no effect, since it has none");
        if (!source_.vertex_colours && has_wind_masks(mesh)) {
            out_.mended.vertex_colours = false;
            note(
                "its vertex colours look like wind masks, and they tint it: vertex_colours = false ignores them, "
                "and true keeps them");
        }
    }

private:
    bool is_whole_scene() const { return source_.nodes.empty() && !source_.variants; }
    void note(const std::string& line) { note_once(out_.loaded, line); }

    void choose_plants() {
        if (source_.nodes.empty()) plants_ = plants_in(scene_);
        if (const std::size_t count = std::max(plants_.size(), source_.nodes.size());
            !is_whole_scene() && count > max_mesh_variants)
            fail("it has ", count, " variants, and the limit is ", max_mesh_variants, ": list some in node = [...]");
        for (const std::string& name : source_.nodes) plants_.push_back(plant_named(scene_, name));
        if (source_.nodes.empty() && source_.variants && plants_.size() == 1)
            note("it holds only one plant, so variants = true gives no variety");
        owners_ = owners_in(scene_, plants_);
        bounds_.resize(plants_.size());
    }

    /// Of one plant, or of all together.
    std::vector<MeshLevel> read_levels(std::optional<std::size_t> plant) {
        std::vector<std::size_t> nodes;
        std::set<int> numbers;
        // One chosen node may be inside another, and is then a part of both.
        const auto own = plant ? owners_in(scene_, {plants_[*plant]}) : decltype(owners_){};
        for (std::size_t index = 0; index < scene_.size(); ++index) {
            const SceneNode& node = scene_[index];
            if (!node.mesh || (plant && !own[index])) continue;
            nodes.push_back(index);
            if (node.first_level > 0 || node.last_level != INT32_MAX) numbers.insert(node.first_level);
        }
        if (numbers.empty()) numbers.insert(0);
        std::vector<MeshLevel> levels;
        for (const int number : numbers) {
            if (levels.size() == max_detail_levels) {
                note(text("only its first ", max_detail_levels, " levels of detail are used"));
                break;
            }
            MeshLevel level = read_level(nodes, number, levels.empty());
            if (!level.parts.empty()) levels.push_back(std::move(level));
        }
        if (levels.empty())
            fail(plant ? text("node ", excerpt(plants_[*plant].name)) : "its scene", " has no triangles");
        return levels;
    }

    MeshLevel read_level(std::span<const std::size_t> nodes, int number, bool is_finest) {
        MeshLevel level;
        for (const std::size_t index : nodes) {
            if (number < scene_[index].first_level || number > scene_[index].last_level) continue;
            for (MeshPart& part : geometry_.parts_of(scene_[index])) {
                if (const auto owner = owners_[index]; owner && is_finest) bounds_[*owner].add(part);
                const auto same = std::ranges::find(level.parts, part.material, &MeshPart::material);
                if (same == level.parts.end()) {
                    level.parts.push_back(std::move(part));
                } else {
                    append_part(*same, part);
                }
            }
        }
        // A level needs a part, even one that isn't seen.
        const auto is_invisible = [&](const MeshPart& part) { return materials_.is_invisible(part.material); };
        if (!std::ranges::all_of(level.parts, is_invisible)) std::erase_if(level.parts, is_invisible);
        return level;
    }

    void set_root(std::span<MeshLevel> levels, std::size_t plant) {
        if (!is_whole_scene()) {
            const auto level_of = [&](std::size_t node) { return scene_[node].first_level; };
            move_root(levels, scene_[std::ranges::min(plants_[plant].tops, {}, level_of)].transform[3]);
        }
        // A pack whose transforms were applied has all its plants' origins in one place.
        const bool is_off_origin =
            !is_whole_scene() && (stands_away(levels.front()) || hangs_from_corner(levels.front()));
        const bool at_base = source_.root ? source_.root == PlantRoot::base : is_off_origin;
        if (at_base) move_root(levels, base_of(levels.front()));
    }

    void measure(const MeshLevel& level) {
        const BoundingBox box = bounds_of(level);
        out_.size = std::max({out_.size, box.height(), box.width() / 2});
        for (const MeshPart& part : level.parts) {
            for (const MeshVertex& vertex : part.vertices)
                out_.reach = std::max(out_.reach, glm::length(to_glm(vertex.position)));
        }
        if (out_.reach > 10'000) fail("it reaches ", out_.reach, " m from its origin, and the limit is 10000");
    }

    /// A variant with fewer levels than another keeps its last.
    static std::vector<MeshLevel> merge(const std::vector<std::vector<MeshLevel>>& variants) {
        std::vector<MeshLevel> levels;
        for (const std::vector<MeshLevel>& own : variants) levels.resize(std::max(levels.size(), own.size()));
        for (std::size_t level = 0; level < levels.size(); ++level) {
            for (std::uint32_t variant = 0; variant < variants.size(); ++variant) {
                for (const MeshPart& part : variants[variant][std::min(level, variants[variant].size() - 1)].parts)
                    levels[level].parts.emplace_back(part).variant = variant;
            }
        }
        return levels;
    }

    bool looks_like_pack() {
        // Some packs stack their variants on the origin, and only the names tell.
        const auto is_variant = [](const ScenePlant& plant) {
            return lower_case(plant.name).find("var") != std::string::npos;
        };
        if (plants_.size() > 1 && std::ranges::all_of(plants_, is_variant)) return true;
        constexpr std::size_t most_compared = 1000;
        std::erase_if(bounds_, [](const BoundingBox& box) { return box.empty(); });
        return are_side_by_side(std::span(bounds_).first(std::min(bounds_.size(), most_compared)));
    }

    /// An explicit `root` says that the scene is meant as it is.
    void review_layout() {
        const std::vector<MeshLevel>& levels = out_.loaded.mesh.levels;
        if (source_.root) return;
        if (looks_like_pack()) {
            out_.mended.variants = plants_.size() <= max_mesh_variants;
            if (!out_.mended.variants) out_.mended.nodes = {plants_.front().name};
            out_.size = bounds_of(levels.front()).height();
            note(text("it looks like a pack of ", plants_.size(), " plants (", list_names(plants_),
                      "), and is drawn as one: variants = true scatters them all as variants, node = ",
                      excerpt(plants_.front().name), " picks one, and root = \"origin\" keeps it as it is"));
        } else if (stands_away(levels.front())) {
            out_.mended.root = PlantRoot::base;
            const glm::vec3 base = base_of(levels.front());
            note(text("it stands ", to_hundredths(glm::length(base)), " m away from its origin, at [",
                      to_hundredths(base.x), ", ", to_hundredths(base.y), ", ", to_hundredths(base.z),
                      "], so it is not drawn where it is placed: root = \"base\" roots it there"));
        } else if (levels_stand_apart(levels)) {
            out_.mended.root = PlantRoot::base;
            note("its levels of detail stand apart: root = \"base\" brings them together");
        }
    }

    const MeshPlant& source_;
    ReviewedPlant& out_;
    GltfFile file_;
    Scene scene_;
    Materials materials_;
    GeometryReader geometry_;
    std::vector<ScenePlant> plants_;
    std::vector<std::optional<std::size_t>> owners_;  ///< By the scene's node.
    std::vector<BoundingBox> bounds_;                 ///< By plant, of its finest level.
};

LoadedPlant load_at_scale(const MeshPlant& plant, double scale) {
    ReviewedPlant reviewed = review_plant(plant);
    if (const double unit = likely_unit(reviewed.size); unit != 1 && likely_unit(reviewed.size * scale) != 1) {
        reviewed.loaded.notes.push_back(
            text("its size is ", static_cast<float>(reviewed.size * scale),
                 " m: if it isn't in metres, set the variety's scale, such as scale = ", unit));
    }
    return std::move(reviewed.loaded);
}

}  // namespace

ReviewedPlant review_plant(const MeshPlant& plant) {
    return within(plant.path, [&] {
        ReviewedPlant reviewed{.mended = plant};
        PlantReader(plant, reviewed).read();
        return reviewed;
    });
}

double likely_unit(double size) { return size > 400 ? 0.001 : size > 6 ? 0.01 : size < 0.015 ? 100 : 1; }

LoadedPlant load_plant_in(const WorldDescription& world, const MeshPlant& plant) {
    double scale = 0;
    for (const GrassType& type : world.types) {
        for (const Variety& variety : type.varieties) {
            const auto look = static_cast<std::size_t>(variety.look);
            const auto* its =
                look < world.appearances.size() ? std::get_if<MeshPlant>(&world.appearances[look].plant) : nullptr;
            if (its != nullptr && *its == plant) scale = std::max(scale, variety.scale.max);
        }
    }
    return load_at_scale(plant, scale);
}

Result<LoadedPlant> load_plant(const MeshPlant& plant) {
    return without_exceptions([&]() -> Result<LoadedPlant> { return load_at_scale(plant, 1); });
}

}  // namespace sward::io
