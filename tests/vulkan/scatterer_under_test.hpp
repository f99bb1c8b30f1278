#pragma once

#include <gtest/gtest.h>

#include <memory>

#include "headless_device.hpp"
#include "sward/vulkan/scatter.hpp"

namespace sward::testing {

struct ScattererUnderTest {
    std::unique_ptr<vulkan::HeadlessDevice> device;
    vulkan::Scatterer scatterer;

    static Result<std::unique_ptr<ScattererUnderTest>> create() {
        auto device =
            vulkan::HeadlessDevice::create({.validate = [](const char* message) { ADD_FAILURE() << message; }});
        if (!device) return device.error();
        auto scatterer = vulkan::Scatterer::create((*device)->host(), (*device)->queue(), (*device)->queue_family());
        if (!scatterer) return scatterer.error();
        return std::make_unique<ScattererUnderTest>(ScattererUnderTest{std::move(*device), std::move(*scatterer)});
    }
};

}  // namespace sward::testing
