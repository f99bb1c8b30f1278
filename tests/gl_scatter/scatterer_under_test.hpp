#pragma once

#include <memory>

#include "headless_context.hpp"
#include "sward/gl/scatter.hpp"

namespace sward::testing {

struct ScattererUnderTest {
    gl::HeadlessContext context;
    gl::Scatterer scatterer;

    static Result<std::unique_ptr<ScattererUnderTest>> create() {
        Result<gl::HeadlessContext> context = gl::HeadlessContext::create();
        if (!context) return context.error();
        Result<gl::Scatterer> scatterer =
            gl::Scatterer::create({.get_proc_address = &gl::HeadlessContext::get_proc_address});
        if (!scatterer) return scatterer.error();
        return std::make_unique<ScattererUnderTest>(ScattererUnderTest{std::move(*context), std::move(*scatterer)});
    }
};

}  // namespace sward::testing
