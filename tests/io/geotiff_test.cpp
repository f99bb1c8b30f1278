#include "io/ramps.hpp"

namespace sward::test::ramps {
namespace {

constexpr double survey_foot = 1200.0 / 3937;

std::string band_item(const std::string& role, const std::string& value, int band = 0) {
    return "<Item name=\"X\" sample=\"" + std::to_string(band) + "\" role=\"" + role + "\">" + value + "</Item>";
}

/// 4 units between posts, around a northing.
TiffStyle placed_at(double northing, TiffStyle style) {
    style.pixel_scale = {4, 4, 0};
    style.tie_points = {0, height / 2.0, 0, 0, northing, 0};
    return style;
}

const TiffStyle scaled_under_a_datum{.pixel_scale = {2, 2, 0.01},
                                     .tie_points = {0, 0, 0, 500000, 4100000, 100},
                                     .geo_keys = {{model_type, 1}, {projection, 32610}, {vertical_crs, 5703}}};
const TiffStyle esri_web_mercator =
    placed_at(8399737.89, {.geo_keys = {{model_type, 32767}, {projection, 32767}, {3075, 7}, {linear_unit, 9001}},
                           .citation = "WGS_1984_Web_Mercator_Auxiliary_Sphere"});
const TiffStyle first_rows_masked{.pixel_scale = {2, 2, 0},
                                  .has_data = [](auto x, auto y) { return y >= 10 && x != 30; }};

class GeoTiffs : public WorldTest {
protected:
    io::World survey(const TiffStyle& style, const std::string& more = "") {
        return terrain("a.tif", tiff_of(image(ramp8), style), more);
    }
    Vec2d spacing_of(const TiffStyle& style) { return survey(style).terrain.layout().posts.spacing; }
};

TEST_F(GeoTiffs, TheirSpacingIsUsedUnlessTheWorldGivesOne) {
    const std::string bytes =
        tiff_of(image(metres), {.number = Number::f32, .pixel_scale = {2, 2.5, 0}, .geo_keys = {{model_type, 1}}});
    EXPECT_EQ(terrain("a.tif", bytes).terrain.layout().posts.spacing, (Vec2d{2, 2.5}));
    EXPECT_EQ(terrain("a.tif", bytes, "spacing = 4").terrain.layout().posts.spacing, (Vec2d{4, 4}));
}

TEST_F(GeoTiffs, DegreesBecomeMetresAtTheMapsLatitude) {
    // At 60 degrees north a degree is 55,800 m along the parallel and 111,412 m along the meridian.
    const io::World world = terrain("a.tif", tiff_of(image(metres), {.number = Number::f32,
                                                                     .pixel_scale = {0.001, 0.001, 0},
                                                                     .tie_points = {0, 0, 0, 10, 60.0105, 0},
                                                                     .geo_keys = {{model_type, 2}}}));
    EXPECT_NEAR(world.terrain.layout().posts.spacing.x, 55.800, 0.001);
    EXPECT_NEAR(world.terrain.layout().posts.spacing.z, 111.412, 0.001);
    EXPECT_TRUE(mentions(world.notes, "degrees"));
}

TEST_F(GeoTiffs, FeetAndGdalsScaleAndOffsetBecomeMetres) {
    const io::World world = terrain(
        "a.tif",
        tiff_of(image(ramp8),
                {.pixel_scale = {10, 10, 0},
                 .geo_keys = {{model_type, 1}, {linear_unit, 9002}, {vertical_unit, 9002}},
                 .gdal_metadata =
                     R"(<GDALMetadata><Item role="offset">100</Item><Item role="scale">0.5</Item></GDALMetadata>)"}));
    EXPECT_EQ(world.terrain.layout().posts.spacing, (Vec2d{3.048, 3.048}));
    EXPECT_TRUE(has_heights(world, [](double x, double y) { return (100 + ramp8(x, y) / 2) * 0.3048; }));
}

TEST_F(GeoTiffs, WhatOneLeavesOpenGetsANote) {
    const auto notes = [&](const TiffStyle& style) { return terrain("a.tif", tiff_of(image(ramp8), style)).notes; };
    EXPECT_TRUE(mentions(notes({.pixel_scale = {10, 10, 0}, .geo_keys = {{projection, 1234}}}), "unit is the metre"));
    EXPECT_TRUE(
        mentions(notes({.pixel_scale = {10, 10, 0}, .geo_keys = {{linear_unit, 9003}}}), "heights have no unit"));
    EXPECT_TRUE(mentions(notes({.pixel_scale = {10, -10, 0}}), "flip_rows"));
}

TEST_F(GeoTiffs, TheTagsOfAWidenedTiffApplyToItsStoredValues) {
    const TiffStyle style{.number = Number::u8, .white_is_zero = true, .pixel_scale = {1, 1, 0}, .gdal_no_data = "3"};
    const io::World world = terrain("a.tif", tiff_of(image(ramp8), style));
    EXPECT_NEAR(world.terrain.layout().heights->max, 255, 1e-9);
    EXPECT_TRUE(mentions(world.notes, "1 no-data"));
}

TEST_F(GeoTiffs, TheTilesThatASparseTiffLeavesOutAreHoles) {
    const TiffStyle style{.number = Number::i16, .tile = 16, .only_first_tile = true, .gdal_no_data = "-500"};
    const io::World world = terrain("a.tif", tiff_of(image(whole_metres), style));
    EXPECT_TRUE(mentions(world.notes, std::to_string(width * height - 16 * 16) + " no-data"));
    EXPECT_EQ(world.terrain.layout().heights, (Range{-75, 45}));
}

TEST_F(GeoTiffs, ASurveyCoarserThanTheLimitIsSubdivided) {
    const io::World world =
        terrain("a.tif", tiff_of(image(metres), {.number = Number::f32, .pixel_scale = {1500, 1500, 0}}));
    EXPECT_EQ(world.terrain.layout().posts.spacing, (Vec2d{750, 750}));
    EXPECT_TRUE(has_heights(world, [](double x, double y) { return metres(x / 2, y / 2); }, {73, 41}));
}

TEST_F(GeoTiffs, UnderAVerticalDatumThePixelScaleAndTiePointScaleTheHeights) {
    EXPECT_TRUE(has_heights(survey(scaled_under_a_datum), [](double x, double y) { return 100 + ramp8(x, y) / 100; }));
    TiffStyle style = scaled_under_a_datum;
    style.geo_keys.back().second = 6360;
    style.tie_points[2] = 1000;
    EXPECT_TRUE(has_heights(survey(style), [](double x, double y) { return (90 + ramp8(x, y) / 100) * survey_foot; }));
    style.geo_keys.pop_back();
    EXPECT_TRUE(has_heights(survey(style), ramp8));
    EXPECT_TRUE(mentions(survey(style).notes, "no vertical datum"));
}

TEST_F(GeoTiffs, TheUnitOfHeightsComesFromTheBandOrTheKeyOrTheVerticalCrs) {
    const auto is_in = [&](double unit, const TiffStyle& style) {
        return has_heights(survey(style), [=](double x, double y) { return ramp8(x, y) * unit; });
    };
    for (const auto& [name, unit] : {std::pair{"ft", 0.3048},
                                     {"Feet", 0.3048},
                                     {"US survey foot", survey_foot},
                                     {"ftUS", survey_foot},
                                     {"centimeters", 0.01},
                                     {"dm", 0.1},
                                     {"metres", 1}}) {
        EXPECT_TRUE(is_in(unit, {.geo_keys = {{vertical_crs, 5703}}, .gdal_metadata = band_item("unittype", name)}))
            << name;
    }
    EXPECT_TRUE(is_in(0.3048, {.gdal_metadata = band_item("unittype", "ft")}));
    EXPECT_TRUE(is_in(0.3048, {.geo_keys = {{vertical_crs, 8228}}}));
    EXPECT_TRUE(is_in(survey_foot, {.geo_keys = {{vertical_crs, 5703}, {vertical_unit, 9003}}}));
    EXPECT_TRUE(mentions(survey(placed_at(0, {.gdal_metadata = band_item("unittype", "K")})).notes, "\"K\""));
}

TEST_F(GeoTiffs, AnAssumedSpacingSuitsTheHeightsAndNotTheSamples) {
    // 240 m of relief, in metres and in centimetres.
    const auto spacing = [&](double per_metre, const std::string& unit) {
        const Pixels pixels = image([=](double x, double y) { return per_metre * ramp8(x, y); });
        const auto path = folder.write("a.tif", tiff_of(pixels, {.gdal_metadata = band_item("unittype", unit)}));
        return must(io::open_world(path)).terrain.layout().posts.spacing.x;
    };
    EXPECT_EQ(spacing(1, "m"), 26);
    EXPECT_EQ(spacing(100, "cm"), 26);
}

TEST_F(GeoTiffs, AUnitInPlainMetadataGetsANoteUnlessItAgrees) {
    const auto with_units = [&](const std::string& unit) {
        return survey(placed_at(0, {.gdal_metadata = "<Item name=\"units\" sample=\"0\">" + unit + "</Item>"}));
    };
    EXPECT_TRUE(has_heights(with_units("ft"), ramp8));
    EXPECT_TRUE(mentions(with_units("ft").notes, "units = \"ft\", which is not read"));
    EXPECT_FALSE(mentions(with_units("metres").notes, "not read"));
}

TEST_F(GeoTiffs, EachBandHasItsOwnScale) {
    const TiffStyle style = placed_at(0, {.gdal_metadata = band_item("scale", "2") + band_item("scale", "0.5", 1)});
    EXPECT_TRUE(has_heights(terrain("a.tif", tiff_of(image(ramp8, 3), style), "channel = \"g\""),
                            [](double x, double y) { return ramp8(x, y) / 2; }));
}

TEST_F(GeoTiffs, TheUnitOfThePlanComesFromTheCrs) {
    EXPECT_EQ(spacing_of(placed_at(2e5, {.geo_keys = {{model_type, 1}, {projection, 2263}}})), (Vec2d{1.2192, 1.2192}));
    EXPECT_EQ(spacing_of(placed_at(0, {.geo_keys = {{linear_unit, 32767}}, .geo_numbers = {{3077, 0.25}}})),
              (Vec2d{1, 1}));
    // NTF (Paris) counts in grads, and 50 of them are 45 degrees, where a degree is 78,847 by 111,132 m.
    const Vec2d grads = spacing_of({.pixel_scale = {0.001, 0.001, 0},
                                    .tie_points = {0, height / 2.0, 0, 0, 50, 0},
                                    .geo_keys = {{model_type, 2}, {2048, 4807}}});
    EXPECT_NEAR(grads.x, 0.9 * 78.847, 0.001);
    EXPECT_NEAR(grads.z, 0.9 * 111.132, 0.001);
}

TEST_F(GeoTiffs, WebMercatorIsKnownHoweverItIsCoded) {
    EXPECT_EQ(spacing_of(esri_web_mercator), (Vec2d{2, 2}));
    // A key has 16 bits, so a file holds only the low half of a longer code.
    for (const int code : {3857, 3785, 900913, 102100}) {
        const TiffStyle style{.geo_keys = {{model_type, 1}, {projection, static_cast<std::uint16_t>(code)}}};
        EXPECT_EQ(spacing_of(placed_at(-8399737.89, style)), (Vec2d{2, 2})) << code;
    }
    const TiffStyle on_a_sphere{.geo_keys = {{model_type, 1}, {projection, 32767}, {3075, 7}, {linear_unit, 9001}},
                                .geo_numbers = {{2057, 6378137}, {2058, 6378137}}};
    EXPECT_EQ(spacing_of(placed_at(8399737.89, on_a_sphere)), (Vec2d{2, 2}));
}

TEST_F(GeoTiffs, CompoundAndEsriCodesAreLookedUpToo) {
    const auto coded = [](int code, double northing) {
        return placed_at(northing, {.geo_keys = {{model_type, 1}, {projection, static_cast<std::uint16_t>(code)}}});
    };
    // Long Island's plane and its heights, both in feet; ESRI's code for that plane; and its World Mercator.
    EXPECT_TRUE(has_heights(survey(coded(8767, 2e5)), [](double x, double y) { return ramp8(x, y) * survey_foot; }));
    EXPECT_EQ(spacing_of(coded(8767, 2e5)), (Vec2d{1.2192, 1.2192}));
    EXPECT_EQ(spacing_of(coded(102718, 2e5)), (Vec2d{1.2192, 1.2192}));
    EXPECT_EQ(spacing_of(coded(54004, 8362698.5)), (Vec2d{2.005, 2.005}));

    TiffStyle cited = coded(32767, 8399737.89);
    cited.citation = "EPSG:102100";
    EXPECT_EQ(spacing_of(cited), (Vec2d{2, 2}));
}

TEST_F(GeoTiffs, AVerticalCrsInFeetWithAUnitOfMetresGetsANote) {
    EXPECT_TRUE(mentions(survey({.geo_keys = {{vertical_crs, 6360}, {vertical_unit, 9001}}}).notes, "not in metres"));
    EXPECT_FALSE(mentions(survey({.geo_keys = {{vertical_crs, 5703}, {vertical_unit, 9001}}}).notes, "not in metres"));
}

TEST_F(GeoTiffs, OtherMercatorsAreUndoneAndOtherDistortionsGetANote) {
    // On the ellipsoid, 60 degrees north is at 8,362,698.5 m, where the scale is 1.99497.
    EXPECT_EQ(spacing_of(placed_at(8362698.5, {.geo_keys = {{model_type, 1}, {projection, 3395}}})),
              (Vec2d{2.005, 2.005}));
    const io::World plate = survey(placed_at(6679169.4, {.geo_keys = {{model_type, 1}, {projection, 4087}}}));
    EXPECT_TRUE(mentions(plate.notes, "about spacing = [2"));
    EXPECT_FALSE(mentions(survey(scaled_under_a_datum).notes, "distorts"));
}

TEST_F(GeoTiffs, WhatIsMaskedBecomesHoles) {
    for (const Number number : {Number::u8, Number::i16, Number::f32}) {
        TiffStyle style = first_rows_masked;
        style.number = number;
        const io::World world = survey(style);
        EXPECT_TRUE(mentions(world.notes, "381 no-data"));
        EXPECT_EQ(world.terrain.layout().heights, (Range{30, 240}));
        EXPECT_TRUE(plants_in(world, {{0, 0}, {8, 20}}).empty());
        EXPECT_EQ(plants_in(world, {{0, 20}, {8, 22}}).size(), 16 * 16);
    }
}

TEST_F(GeoTiffs, AnAlphaBandAndAMaskInAFileBesideItAreMasksToo) {
    const Pixels with_alpha{width, height, 2, [](auto x, auto y, int c) {
                                return c == 0 ? ramp8(x, y) : y < 2 ? 0 : 255;
                            }};
    for (const bool planar : {false, true}) {
        const TiffStyle style = placed_at(0, {.planar = planar, .alpha = true});
        EXPECT_TRUE(mentions(terrain("a.tif", tiff_of(with_alpha, style)).notes, "74 no-data"));
    }
    const auto mask = folder.write("a.tif.msk", tiff_of(image([](double x, double) { return x < 3 ? 0 : 255; }),
                                                        {.number = Number::u8, .tile = 16}));
    const io::World world = survey(placed_at(0, {}));
    EXPECT_TRUE(mentions(world.notes, "63 no-data"));
    EXPECT_EQ(world.files.back(), mask);
}

TEST_F(GeoTiffs, AWorldSculptedOnAMisreadingSaysWhatChangedAndCanHaveItsGroundBack) {
    for (const auto& [style, change] :
         {std::pair{scaled_under_a_datum, "heights were 0 to 240 m and are now 100 to 102.4 m"},
          {esri_web_mercator, "posts were 4 x 4 m apart and are now 2 x 2 m"},
          {first_rows_masked, "mask was ignored"}}) {
        io::World world = survey(style);
        EXPECT_FALSE(mentions(world.notes, "misread"));
        world.edits.heights.set(0, 0, 0);
        must(io::save_world(world.description.path, world.description, world.edits));
        EXPECT_FALSE(mentions(must(io::open_world(world.description.path)).notes, "misread"));

        const std::string earlier =
            "edits = \"" + world.description.edits_file.filename().string() + "\"\n[terrain]\nheightmap = \"a.tif\"\n";
        EXPECT_TRUE(mentions(open(earlier).notes, change));
        EXPECT_TRUE(mentions(open(earlier).notes, "reading = 1 brings the old ground back"));
        const io::World old = open(earlier + "reading = 1\n");
        EXPECT_TRUE(has_heights(old, ramp8));
        EXPECT_EQ(old.terrain.layout().posts.spacing.x, style.pixel_scale[0]);
        EXPECT_FALSE(mentions(old.notes, "misread"));
    }
}

TEST_F(GeoTiffs, FilesBesideItThatWouldChangeItGetANote) {
    folder.write("a.tif.aux.xml", "<PAMDataset><Metadata/></PAMDataset>");
    EXPECT_FALSE(mentions(survey({}).notes, "aux.xml"));
    folder.write("a.tif.aux.xml", "<PAMDataset><Scale>0.1</Scale></PAMDataset>");
    folder.write("a.tfw", "2\n0\n0\n-2\n0\n0\n");
    EXPECT_TRUE(mentions(survey({}).notes, "a.tif.aux.xml is not read: set height"));
    EXPECT_TRUE(mentions(survey({}).notes, "a.tfw is not read: set spacing"));
    EXPECT_FALSE(mentions(survey({}, units + "spacing = 2").notes, "not read"));
}

TEST_F(GeoTiffs, AFileThatWasAlwaysReadRightGetsNoReadingKey) {
    const io::World world = survey(placed_at(4e6, {.geo_keys = {{model_type, 1}, {projection, 32610}}}));
    EXPECT_FALSE(world.description.terrain->image.reading);
    EXPECT_FALSE(survey(esri_web_mercator, "spacing = 3").description.terrain->image.reading);
}

}  // namespace
}  // namespace sward::test::ramps
