#include <map>
#include <variant>

#include "export/format.hpp"
#include "failure.hpp"
#include "input.hpp"
#include "sward/io/export.hpp"

namespace sward::io {

struct Exporter::Impl {
    std::map<VarietyId, std::size_t> varieties;
    std::unique_ptr<ExportFormat> format;  ///< Null once it has finished or failed.

    template <class Step>
    Status run(Step step) {
        if (!format) return Error{"the export has already finished or failed"};
        Status status = without_exceptions([&]() -> Status {
            step();
            return Status();
        });
        if (!status) format.reset();
        return status;
    }
};

Exporter::Exporter(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Exporter::Exporter(Exporter&&) noexcept = default;
Exporter& Exporter::operator=(Exporter&&) noexcept = default;
Exporter::~Exporter() = default;

Result<Exporter> Exporter::create(const std::filesystem::path& path, const World& world) {
    return create_with(path, world, {});
}

Result<Exporter> Exporter::create_with(const std::filesystem::path& path, const World& world,
                                       const ExportOptions& options) {
    return without_exceptions([&]() -> Result<Exporter> {
        const std::string extension = extension_of(path);
        if (extension != ".csv" && extension != ".glb") fail(path, ": an export's name must end in .csv or .glb");
        if (extension == ".csv" && options.glb_form == GlbForm::baked) fail(path, ": only a .glb can be baked");
        refuse_overwriting(path, world.files);

        const WorldDescription& description = world.description;
        require(validate(description.season));
        std::map<std::string, int> uses;
        for (const GrassType& type : description.types) {
            for (const Variety& variety : type.varieties) ++uses[variety.name];
        }
        auto impl = std::make_unique<Impl>();
        std::vector<ExportedVariety> varieties;
        for (const GrassType& type : description.types) {
            for (const Variety& variety : type.varieties) {
                impl->varieties.emplace(variety_id(type, variety), varieties.size());
                const auto look = static_cast<std::size_t>(variety.look);
                const Appearance appearance =
                    look < description.appearances.size() ? description.appearances[look] : Appearance{};
                varieties.push_back({uses[variety.name] > 1 ? text(type.name, '/', variety.name) : variety.name,
                                     appearance.look, std::holds_alternative<BuiltinPlant>(appearance.plant)});
                within(varieties.back().name, [&] { require(validate(varieties.back().look)); });
                varieties.back().look = in_season(varieties.back().look, description.season);
            }
        }
        impl->format =
            extension == ".csv" ? make_csv(path, varieties) : make_glb(path, std::move(varieties), options.glb_form);
        return Exporter(std::move(impl));
    });
}

Status Exporter::add(const PatchFrame& frame, std::span<const Instance> instances) {
    return impl_->run([&] {
        const auto variety = impl_->varieties.find(frame.variety);
        if (variety == impl_->varieties.end()) fail("a patch's variety is not one of the exported world's");
        impl_->format->add(variety->second, frame, instances);
    });
}

Status Exporter::finish() {
    return impl_->run([&] {
        impl_->format->finish();
        impl_->format.reset();
    });
}

}  // namespace sward::io
