// What the tests of plant packs share.
#pragma once

#include <cmath>

#include "io/world_test.hpp"
#include "sward/io/plants.hpp"

namespace sward::test {

/// A mesh whose one primitive is the card, with these further members.
inline std::string card_mesh(const std::string& more = "", const std::string& attributes = "") {
    return R"("meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1)" + attributes + R"(},"indices":2)" +
           more + "}]}]";
}

inline std::string flat_png(int red, int alpha = 255) {
    return png_of({2, 2, 4, [=](auto x, auto, int c) { return c == 0             ? red
                                                              : c == 3 && x == 0 ? alpha
                                                                                 : 255; }},
                  {.bits = 8});
}

/// Whether the vertices of a variant's level span exactly this box.
inline testing::AssertionResult spans(const Mesh& mesh, Vec3f low, Vec3f high, std::uint32_t variant = 0,
                                      std::size_t level = 0) {
    Vec3f least{1e9F, 1e9F, 1e9F};
    Vec3f most{-1e9F, -1e9F, -1e9F};
    for (const MeshPart& part : mesh.levels.at(level).parts) {
        if (part.variant != variant) continue;
        for (const MeshVertex& vertex : part.vertices) {
            const Vec3f& p = vertex.position;
            least = {std::min(least.x, p.x), std::min(least.y, p.y), std::min(least.z, p.z)};
            most = {std::max(most.x, p.x), std::max(most.y, p.y), std::max(most.z, p.z)};
        }
    }
    const auto apart = [](Vec3f a, Vec3f b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); };
    return testing::AssertionResult(apart(least, low) + apart(most, high) < 1e-3F)
           << "it spans " << least.x << ", " << least.y << ", " << least.z << " to " << most.x << ", " << most.y << ", "
           << most.z;
}

inline testing::AssertionResult is_rooted_card(const Mesh& mesh, float scale = 1, std::uint32_t variant = 0,
                                               std::size_t level = 0) {
    return spans(mesh, {-0.25F * scale, 0, 0}, {0.25F * scale, 0.5F * scale, 0}, variant, level);
}

class Packs : public WorldTest {
protected:
    /// Accessors 0, 1 and 2 are the corners, coordinates and indices of a card of half a metre that stands on the
    /// origin.
    Packs() {
        file.floats({-0.25F, 0, 0, 0.25F, 0, 0, -0.25F, 0.5F, 0, 0.25F, 0.5F, 0}, 3);
        file.floats({0, 1, 1, 1, 0, 0, 1, 0}, 2);
        file.indices({0, 1, 2, 2, 1, 3});
    }

    void write(const std::string& members) { folder.write("plant.glb", file.glb(members)); }
    /// A world whose one variety is that plant, with these further keys.
    Result<io::World> try_plant(const std::string& keys = "") {
        return try_open(some_grass + "mesh = \"plant.glb\"\n" + keys);
    }
    io::World plant(const std::string& keys = "") { return must(try_plant(keys)); }
    Mesh mesh(const std::string& keys = "") { return *plant(keys).description.appearances.at(0).look.mesh; }
    std::string refused(const std::string& keys = "") { return refusal_of(try_plant(keys)); }

    /// The world that `init` writes for that plant, whose last appearance it is.
    io::World starter() {
        must(io::write_starter_world(folder.path() / "new.toml", {.plants = {folder.path() / "plant.glb"}}));
        return must(io::open_world(folder.path() / "new.toml", host_options()));
    }

    Gltf file;
};

}  // namespace sward::test
