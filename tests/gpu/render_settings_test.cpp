#include "sward/gpu/render_settings.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <variant>

#include "support/must.hpp"
#include "support/refusal.hpp"

namespace sward::gpu {
namespace {

TEST(RenderSettings, AreReadAndSetByName) {
    gl::RenderSettings settings;
    for (const Field<gl::RenderSettings>& field : gl::render_fields()) {
        const bool is_switch = std::holds_alternative<bool gl::RenderSettings::*>(field.member);
        const std::string text = is_switch ? "false" : std::to_string(static_cast<int>(field.min) + 1);
        test::must(gl::set_setting(settings, std::string("render.") + field.name, text));
        EXPECT_EQ(test::must(gl::get_setting(settings, field.name)), text);
    }
    const auto refusal = [&](std::string_view name, std::string_view value) {
        return testing::refusal_of(gl::set_setting(settings, name, value));
    };
    EXPECT_THAT(refusal("render.cul", "on"), ::testing::HasSubstr("render.cull,"));
    EXPECT_THAT(refusal("render.cull", "perhaps"), ::testing::HasSubstr("render.cull: 'perhaps'"));
    EXPECT_THAT(refusal("render.detail_scale", "nan"), ::testing::HasSubstr("render.detail_scale"));
    EXPECT_EQ(settings.detail_scale, 1);
}

}  // namespace
}  // namespace sward::gpu
