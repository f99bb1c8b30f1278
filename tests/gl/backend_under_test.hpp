// The picture tests' backend, when it is OpenGL's.
#pragma once

#include <glad/gl.h>
#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <vector>

#include "headless_context.hpp"
#include "sward/gl/backend.hpp"

namespace sward::testing {

using gl::Backend, gl::BackendOptions;

class GpuTest : public ::testing::Test {
protected:
    void SetUp() override { open({.debug = true}); }
    void TearDown() override;
    void open(const gl::HeadlessOptions& options);

    std::optional<gl::HeadlessContext> context;
    std::vector<std::string> debug_messages;
};

}  // namespace sward::testing
