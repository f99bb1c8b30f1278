#include "image/crs.hpp"

#include <geo_normalize.h>
#include <geo_simpletags.h>
#include <geo_tiffp.h>
#include <geovalues.h>
#include <proj.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <new>
#include <numbers>

#include "text.hpp"

namespace sward::io {
namespace {

template <auto release>
struct Releaser {
    void operator()(auto* object) const { release(object); }
};
using ProjObject = std::unique_ptr<PJ, Releaser<proj_destroy>>;

/// The database may round these otherwise, and spacings that worlds were saved with rest on their last bit.
double exact_unit(double unit) {
    for (const double exact : {1.0, metres_per_foot, metres_per_survey_foot}) {
        if (std::abs(unit - exact) < 1e-11) return exact;
    }
    return unit;
}

Ellipsoid ellipsoid_of(double equatorial, double polar) {
    return {equatorial, 1 - (polar / equatorial) * (polar / equatorial)};
}

/// The Earth's ellipsoids differ by less than a spacing shows, so WGS 84 stands for them all.
Ellipsoid planet_of(const Ellipsoid& body) {
    return body.radius > 0 && std::abs(body.radius / Ellipsoid{}.radius - 1) > 0.01 ? body : Ellipsoid{};
}

/// Letters and digits only, in lower case.
std::string bare_words(std::string_view name) {
    std::string bare = lower_case(name);
    std::erase_if(bare, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
    return bare;
}

/// Its keys often describe a Mercator on the ellipsoid, and only its name says that it is on the sphere.
bool names_web_mercator(std::string_view citation) {
    const std::string bare = bare_words(citation);
    constexpr std::array marks{"pseudomercator",    "webmercator", "mercatorauxiliarysphere",
                               "popularvisuali",    "googlemaps",  "googlemercator",
                               "sphericalmercator", "epsg3857",    "epsg900913",
                               "epsg102100",        "esri102100"};
    return std::ranges::any_of(marks, [&](const char* mark) { return bare.find(mark) != std::string::npos; });
}

bool is_web_mercator_code(int code) {
    // A key has 16 bits, and some writers store what is left of a longer code.
    return std::ranges::any_of(std::array{3857, 3785, 900913, 102100, 102113},
                               [code](int known) { return known % 65536 == code; });
}

/// A context of its own is silent, stays off the network, and is safe on any thread.
class Proj {
public:
    Proj() {
        if (!context_) throw std::bad_alloc();
        proj_log_func(get(), nullptr, [](void*, int, const char*) {});
        proj_context_set_enable_network(get(), 0);
    }

    PJ_CONTEXT* get() const { return context_.get(); }

    std::optional<double> length_unit(int code) const {
        double metres = 0;
        if (code == KvUndefined || GTIFGetUOMLengthInfoEx(get(), code, nullptr, &metres) == 0) return std::nullopt;
        return exact_unit(metres);
    }

    /// In metres or radians.
    std::optional<double> axis_unit(const PJ* crs) const {
        const ProjObject axes(crs != nullptr ? proj_crs_get_coordinate_system(get(), crs) : nullptr);
        double unit = 0;
        if (!axes || proj_cs_get_axis_info(get(), axes.get(), 0, nullptr, nullptr, nullptr, &unit, nullptr, nullptr,
                                           nullptr) == 0) {
            return std::nullopt;
        }
        return exact_unit(unit);
    }

    std::optional<double> height_unit(int code) const {
        const ProjObject crs(proj_create_from_database(get(), "EPSG", text(code).c_str(), PJ_CATEGORY_CRS, 0, nullptr));
        return crs && proj_get_type(crs.get()) == PJ_TYPE_VERTICAL_CRS ? axis_unit(crs.get()) : std::nullopt;
    }

    Ellipsoid ellipsoid(const PJ* crs) const {
        const ProjObject body(proj_get_ellipsoid(get(), crs));
        double equatorial = 0;
        double polar = 0;
        if (!body || proj_ellipsoid_get_parameters(get(), body.get(), &equatorial, &polar, nullptr, nullptr) == 0)
            return {};
        return ellipsoid_of(equatorial, polar);
    }

private:
    std::unique_ptr<PJ_CONTEXT, Releaser<proj_context_destroy>> context_{proj_context_create()};
};

/// From PROJ's "+proj=merc +lat_ts=41 ...", which all ways of defining one come down to.
std::optional<Mercator> mercator_of(const std::string& projection, const Ellipsoid& body) {
    if (projection.starts_with("+proj=webmerc ")) return Mercator{};
    if (!projection.starts_with("+proj=merc ")) return std::nullopt;
    if (projection.find("+nadgrids=@null") != std::string::npos) return Mercator{};
    const auto parameter = [&](std::string_view name) -> std::optional<double> {
        const std::size_t at = projection.find(name);
        return at == std::string::npos ? std::nullopt : parse_number(projection.substr(at + name.size()));
    };
    return Mercator{body, parameter("+k=").value_or(1), parameter("+lat_ts=").value_or(0),
                    parameter("+y_0=").value_or(0)};
}

void describe_crs(const Proj& proj, const PJ* object, Crs& crs) {
    if (object == nullptr) return;
    const PJ_TYPE type = proj_get_type(object);
    if (type == PJ_TYPE_BOUND_CRS) {
        describe_crs(proj, ProjObject(proj_get_source_crs(proj.get(), object)).get(), crs);
    } else if (type == PJ_TYPE_COMPOUND_CRS) {
        for (const int part : {0, 1})
            describe_crs(proj, ProjObject(proj_crs_get_sub_crs(proj.get(), object, part)).get(), crs);
    } else if (type == PJ_TYPE_VERTICAL_CRS) {
        crs.has_vertical = true;
        crs.height_unit = proj.axis_unit(object);
    } else if (type == PJ_TYPE_GEOGRAPHIC_2D_CRS || type == PJ_TYPE_GEOGRAPHIC_3D_CRS) {
        crs.geographic = planet_of(proj.ellipsoid(object));
        if (const auto radians = proj.axis_unit(object)) crs.unit = exact_unit(*radians * 180 / std::numbers::pi);
    } else {
        crs.unit = proj.axis_unit(object);
        if (type != PJ_TYPE_PROJECTED_CRS) return;
        const char* words = proj_as_proj_string(proj.get(), object, PJ_PROJ_5, nullptr);
        crs.projection = words != nullptr ? words : "";
        crs.projection.resize(std::min(crs.projection.find(" +type=crs"), crs.projection.size()));
        const char* name = proj_get_name(object);
        crs.mercator = mercator_of(crs.projection, proj.ellipsoid(object));
        if (name != nullptr && names_web_mercator(name)) crs.mercator.emplace();
    }
}

std::optional<Crs> parse_crs(const Proj& proj, const std::string& wkt) {
    const std::array<const char*, 2> lenient{"STRICT=NO", nullptr};
    const ProjObject object(proj_create_from_wkt(proj.get(), wkt.c_str(), lenient.data(), nullptr, nullptr));
    if (!object || proj_is_crs(object.get()) == 0) return std::nullopt;
    Crs crs;
    describe_crs(proj, object.get(), crs);
    return crs;
}

/// libgeotiff knows only EPSG's projected CRSs. Writers also put a compound's code in that key, or one of ESRI's, or
/// what 16 bits hold of it.
std::optional<Crs> crs_of_other_code(const Proj& proj, int code) {
    for (const auto& [authority, full] : {std::pair{"EPSG", code}, {"ESRI", code}, {"ESRI", code + 65536}}) {
        const ProjObject object(
            proj_create_from_database(proj.get(), authority, text(full).c_str(), PJ_CATEGORY_CRS, 0, nullptr));
        const PJ_TYPE type = object ? proj_get_type(object.get()) : PJ_TYPE_UNKNOWN;
        if (type != PJ_TYPE_PROJECTED_CRS && type != PJ_TYPE_COMPOUND_CRS) continue;
        Crs crs;
        describe_crs(proj, object.get(), crs);
        if (!crs.geographic) return crs;
    }
    return std::nullopt;
}

/// libgeotiff over copies of the tags. Its own way of reading them changes libtiff for the whole process.
class KeyReader {
public:
    KeyReader(const Proj& proj, const GeoKeys& keys) {
        const auto set = [&](int tag, int type, const void* items, std::size_t count) {
            if (count > 0) ST_SetKey(tags_.get(), tag, static_cast<int>(count), type, const_cast<void*>(items));
        };
        const std::string texts(keys.texts);
        set(GTIFF_GEOKEYDIRECTORY, STT_SHORT, keys.directory.data(), keys.directory.size());
        set(GTIFF_DOUBLEPARAMS, STT_DOUBLE, keys.numbers.data(), keys.numbers.size());
        set(GTIFF_ASCIIPARAMS, STT_ASCII, texts.c_str(), texts.size() + 1);
        TIFFMethod methods{};
        GTIFSetSimpleTagsMethods(&methods);
        keys_.reset(GTIFNewWithMethodsEx(tags_.get(), &methods, ignore_error, nullptr));
        if (keys_) GTIFAttachPROJContext(get(), proj.get());
    }

    /// Null if the keys are damaged.
    GTIF* get() const { return keys_.get(); }

    int code(geokey_t key) const {
        unsigned short value = KvUndefined;
        GTIFKeyGetSHORT(get(), key, &value, 0, 1);
        return value;
    }

    std::optional<double> number(geokey_t key) const {
        double value = 0;
        return GTIFKeyGetDOUBLE(get(), key, &value, 0, 1) == 1 ? std::optional(value) : std::nullopt;
    }

    std::string words(geokey_t key) const {
        std::array<char, 4096> letters{};
        GTIFKeyGetASCII(get(), key, letters.data(), static_cast<int>(letters.size()) - 1);
        return letters.data();
    }

private:
    static void ignore_error(GTIF*, int, const char*, ...) {}  // NOLINT(modernize-avoid-variadic-functions)

    std::unique_ptr<ST_TIFF, Releaser<ST_Destroy>> tags_{ST_Create()};
    std::unique_ptr<GTIF, Releaser<GTIFFree>> keys_;
};

Mercator mercator_of(const GTIFDefn& definition) {
    Mercator mercator;
    if (definition.SemiMajor > 0) mercator.body = ellipsoid_of(definition.SemiMajor, definition.SemiMinor);
    for (int n = 0; n < definition.nParms; ++n) {
        const double value = definition.ProjParm[n];
        if (definition.ProjParmId[n] == ProjScaleAtNatOriginGeoKey && value > 0) mercator.scale = value;
        if (definition.ProjParmId[n] == ProjStdParallel1GeoKey) mercator.parallel = value;
        if (definition.ProjParmId[n] == ProjFalseNorthingGeoKey) mercator.false_northing = value;
    }
    return mercator;
}

std::string projection_of(GTIFDefn& definition) {
    // libgeotiff prints these in full, into a buffer of a fixed size.
    const auto modest = [](double value) { return std::abs(value) < 1e9; };
    if (!std::ranges::all_of(definition.ProjParm, modest) ||
        !std::ranges::all_of(std::array{definition.SemiMajor, definition.SemiMinor, definition.UOMLengthInMeters},
                             modest)) {
        return {};
    }
    const std::unique_ptr<char, Releaser<GTIFFreeMemory>> words(GTIFGetProj4Defn(&definition));
    return words ? words.get() : "";
}

Crs horizontal_crs_of(const Proj& proj, const KeyReader& keys) {
    const std::unique_ptr<GTIFDefn, Releaser<GTIFFreeDefn>> definition(GTIFAllocDefn());
    if (GTIFGetDefn(keys.get(), definition.get()) == 0) return {};
    const int code = keys.code(ProjectedCSTypeGeoKey);
    const bool has_code = code != KvUndefined && code != KvUserDefined;
    const std::string citation = keys.words(PCSCitationGeoKey);
    constexpr std::string_view esri_mark = "ESRI PE String = ";
    if (!has_code && definition->Model != ModelTypeGeographic && citation.starts_with(esri_mark)) {
        if (const auto crs = parse_crs(proj, citation.substr(esri_mark.size()))) return *crs;
    }

    Crs crs;
    const bool projected = definition->Model == ModelTypeProjected || code != KvUndefined ||
                           definition->CTProjection != KvUserDefined || keys.code(ProjLinearUnitsGeoKey) != KvUndefined;
    if (definition->Model == ModelTypeGeographic || (!projected && definition->GCS != KvUserDefined)) {
        crs.geographic = planet_of(ellipsoid_of(definition->SemiMajor, definition->SemiMinor));
        crs.unit = exact_unit(definition->UOMAngleInDegrees);
        return crs;
    }
    crs.unit = definition->UOMLength == KvUserDefined ? keys.number(ProjLinearUnitSizeGeoKey)
                                                      : proj.length_unit(definition->UOMLength);
    const bool known = has_code && definition->CTProjection != KvUserDefined;
    if (is_web_mercator_code(code) || (!known && names_web_mercator(citation + keys.words(GTCitationGeoKey)))) {
        crs.mercator.emplace();
        crs.unit = crs.unit.value_or(1);
    } else if (definition->CTProjection == CT_Mercator) {
        crs.mercator = mercator_of(*definition);
    } else if (auto other = has_code && !known ? crs_of_other_code(proj, code) : std::nullopt) {
        if (crs.unit) other->unit = crs.unit;
        return *other;
    } else {
        crs.projection = projection_of(*definition);
    }
    return crs;
}

/// The directory is rows of (key, where its value is, count, value) after a header row. 0 if the key is absent.
int plain_value(const GeoKeys& keys, geokey_t key) {
    for (std::size_t row = 4; row + 4 <= keys.directory.size(); row += 4) {
        if (keys.directory[row] == key && keys.directory[row + 1] == 0) return keys.directory[row + 3];
    }
    return 0;
}

std::optional<double> plain_unit(int code) {
    if (code == Linear_Meter) return 1.0;
    if (code == Linear_Foot) return metres_per_foot;
    return code == Linear_Foot_US_Survey ? std::optional(metres_per_survey_foot) : std::nullopt;
}

}  // namespace

std::optional<Crs> crs_of_keys(const GeoKeys& keys) {
    if (keys.directory.empty()) return Crs{};
    // libgeotiff trusts the header row's count.
    if (keys.directory.size() < 4 || keys.directory.size() < 4 + 4 * std::size_t{keys.directory[3]})
        return std::nullopt;
    const Proj proj;
    const KeyReader reader(proj, keys);
    if (reader.get() == nullptr) return std::nullopt;
    Crs crs = horizontal_crs_of(proj, reader);
    const int vertical = reader.code(VerticalCSTypeGeoKey);
    const int unit = reader.code(VerticalUnitsGeoKey);
    const bool revised = keys.directory[2] >= GEOTIFF_SPEC_1_1_MINOR_REVISION;
    crs.has_vertical |=
        vertical != KvUndefined || reader.code(VerticalDatumGeoKey) != KvUndefined || (revised && unit != KvUndefined);
    // Surveys in feet often pair the unit with the code of a datum in metres, so the unit comes first.
    const std::optional<double> named = proj.length_unit(unit);
    const std::optional<double> implied = vertical != KvUndefined ? proj.height_unit(vertical) : std::nullopt;
    if (named || implied) crs.height_unit = named ? named : implied;
    crs.height_unit_is_doubtful = named == 1.0 && implied.value_or(1) != 1;
    return crs;
}

Crs crs_of_plain_keys(const GeoKeys& keys) {
    Crs crs{.height_unit = plain_unit(plain_value(keys, VerticalUnitsGeoKey))};
    if (plain_value(keys, GTModelTypeGeoKey) == ModelTypeGeographic) {
        crs.geographic.emplace();
    } else if (plain_value(keys, ProjectedCSTypeGeoKey) == 3857) {
        crs.mercator.emplace();
    } else {
        crs.unit = plain_unit(plain_value(keys, ProjLinearUnitsGeoKey));
    }
    return crs;
}

std::optional<Crs> crs_of_text(const std::string& wkt) { return parse_crs(Proj(), wkt); }

std::optional<double> metres_per_unit(std::string_view name) {
    std::string wanted = bare_words(name);
    for (const auto& [spelling, usual] : {std::pair{"meter", "metre"}, {"feet", "foot"}, {"metres", "metre"}}) {
        if (const std::size_t at = wanted.find(spelling); at != std::string::npos)
            wanted.replace(at, std::string_view(spelling).size(), usual);
    }
    if (wanted == "ftus" || wanted == "footus" || wanted == "usfoot" || wanted == "surveyfoot") wanted = "usft";
    if (wanted == "internationalfoot" || wanted == "footinternational" || wanted == "footintl") wanted = "ft";
    if (wanted == "m" || wanted == "metre") return 1.0;
    if (wanted == "dm" || wanted == "decimetre") return 0.1;  // PROJ 9.1's database has 0.01.

    const Proj proj;
    int count = 0;
    const std::unique_ptr<PROJ_UNIT_INFO*, Releaser<proj_unit_list_destroy>> units(
        proj_get_units_from_database(proj.get(), nullptr, "linear", 0, &count));
    for (const PROJ_UNIT_INFO* unit : std::span(units.get(), static_cast<std::size_t>(count))) {
        const bool by_symbol = unit->proj_short_name != nullptr && bare_words(unit->proj_short_name) == wanted;
        if (by_symbol || bare_words(unit->name) == wanted) return exact_unit(unit->conv_factor);
    }
    return std::nullopt;
}

std::optional<Stretch> stretch_at(const Crs& crs, double easting, double northing) {
    if (!crs.projection.starts_with("+proj=")) return std::nullopt;
    const Proj proj;
    const ProjObject projection(proj_create(proj.get(), crs.projection.c_str()));
    if (!projection) return std::nullopt;
    const PJ_COORD place = proj_trans(projection.get(), PJ_INV, proj_coord(easting, northing, 0, 0));
    const PJ_FACTORS factors = proj_factors(projection.get(), place);
    const auto plausible = [](double factor) { return factor > 0.01 && factor < 100; };
    if (!plausible(factors.parallel_scale) || !plausible(factors.meridional_scale)) return std::nullopt;
    return Stretch{factors.parallel_scale, factors.meridional_scale};
}

}  // namespace sward::io
