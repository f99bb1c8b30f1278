// A world file is read, written and read again, loaded, and grown.
#include <algorithm>

#include "fuzz.hpp"
#include "io/fixtures/files.hpp"
#include "io/fixtures/images.hpp"
#include "sward/placement.hpp"
#include "world/parse.hpp"
#include "world/scenery_keys.hpp"
#include "world/write.hpp"

namespace sward::test {
namespace {

io::WorldOptions flat_host() {
    const auto fill = [](std::uint64_t, const io::Window& window) {
        return io::Posts{std::vector<float>(window.size()), {}, {std::vector<std::uint8_t>(window.size(), 200)}};
    };
    const auto reed = [](std::string_view) {
        return std::make_shared<const Mesh>(crossed_cards({1, 1, {0, 0, 0, 255}}, 1, 1));
    };
    return {{{"lush"}, 1, fill}, {"reed"}, reed};
}

/// Whatever files the text names, these are the ones that are read.
struct Sources {
    Folder folder;
    std::filesystem::path image =
        folder.write("a.png", png_of(grey_pixels(7, 5, [](double x, double y) { return 9000 * x + y; }, 4)));
    std::filesystem::path mesh = folder.write("a.glb", flower_glb());

    void put_in(io::WorldDescription& world) const {
        world.edits_file.clear();
        if (world.terrain) world.terrain->heightmap = image;
        for (io::LayerDescription& layer : world.layers) {
            if (auto* from = std::get_if<io::ImageLayer>(&layer.source)) from->path = image;
        }
        for (io::Appearance& appearance : world.appearances) {
            if (auto* card = std::get_if<io::CardPlant>(&appearance.plant)) card->path = image;
            if (auto* blades = std::get_if<io::Blades>(&appearance.plant)) replace(blades->texture);
            if (auto* plant = std::get_if<io::MeshPlant>(&appearance.plant)) {
                plant->path = mesh;
                replace(plant->texture);
            }
        }
        for (io::GroundImage* ground : io::ground_images(world.ground)) ground->path = image;
        for (io::Mark& mark : world.condition.marks) {
            if (mark.image) mark.image->path = image;
        }
    }

    void replace(std::filesystem::path& texture) const {
        if (!texture.empty()) texture = image;
    }
};

template <class Owner>
bool same_fields(std::span<const Field<Owner>> fields, const Owner& a, const Owner& b) {
    return std::ranges::all_of(fields, [&](const Field<Owner>& field) {
        return std::visit([&](auto member) { return a.*member == b.*member; }, field.member);
    });
}

bool look_alike(const io::Appearance& a, const io::Appearance& b) {
    return a.plant == b.plant && same_fields(look_fields(), a.look, b.look);
}

void check_saving(const io::WorldDescription& world, std::string_view bytes, const io::WorldOptions& options) {
    const std::string typed = io::normalise_text(bytes);
    const std::string saved = io::write_description(world, io::collect_comments(typed, io::parse_document(typed, "")));
    const Result<io::WorldDescription> again = io::parse_world(saved, world.path, options);
    if (!again) insist(false, "a save reopens: " + again.error().message + '\n' + saved);
    insist(again->grid == world.grid && again->terrain == world.terrain && again->layers == world.layers &&
               again->types == world.types && again->exclusions == world.exclusions &&
               std::ranges::equal(again->appearances, world.appearances, look_alike) &&
               same_fields(wind_fields(), again->wind, world.wind) && again->season == world.season &&
               again->condition == world.condition && again->ground == world.ground && again->light == world.light &&
               again->shot == world.shot,
           "a save holds the same world:\n" + saved);
}

void grow(const io::World& world) {
    const Vec2d corner = world.terrain.bounds().min;
    const Rect region{corner, {corner.x + 0.5, corner.z + 0.5}};
    const auto ground = world.terrain.chunk(world.terrain.chunks_in(region, 3).min, 3, {});
    if (!ground) insist(false, "a world that loads has ground: " + ground.error().message);
    for (const GrassType& type : world.description.types) {
        if (type.varieties.empty()) continue;
        const Result<Placement> placement = make_placement(world.description.grid, type, type.varieties.front());
        insist(static_cast<bool>(placement), "a world that loads can be scattered");
        std::vector<Instance> instances;
        scatter(*placement, **ground, cell_at(world.description.grid, corner), instances, {.region = region});
    }
}

}  // namespace
}  // namespace sward::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sward;
    static const test::Sources sources;
    static const io::WorldOptions options = test::flat_host();
    const std::string_view bytes = test::as_text(data, size);
    io::WorldDescription world;
    if (!test::accepts([&] { world = io::parse_description(bytes, sources.folder.path() / "a.toml", options); }))
        return 0;
    sources.put_in(world);
    test::check_saving(world, bytes, options);
    const Result<io::World> loaded = io::load_world(world, options);
    if (loaded) {
        test::grow(*loaded);
    } else {
        test::insist(loaded.error().kind == ErrorKind::bad_input, loaded.error().message);
    }
    return 0;
}
