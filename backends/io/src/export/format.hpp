#pragma once

#include <memory>
#include <string>
#include <vector>

#include "output.hpp"
#include "sward/instance.hpp"
#include "sward/io/export.hpp"
#include "sward/look.hpp"

namespace sward::io {

struct ExportedVariety {
    std::string name;  ///< With its type's in front, where two varieties share one.
    Look look;
    bool is_builtin = false;
};

/// One file format of the exporter.
class ExportFormat {
public:
    virtual ~ExportFormat() = default;
    /// `variety` is an index into those that the format was made with.
    virtual void add(std::size_t variety, const PatchFrame& frame, std::span<const Instance> instances) = 0;
    virtual void finish() = 0;
};

std::unique_ptr<ExportFormat> make_csv(const std::filesystem::path& path,
                                       const std::vector<ExportedVariety>& varieties);
std::unique_ptr<ExportFormat> make_glb(const std::filesystem::path& path, std::vector<ExportedVariety> varieties,
                                       GlbForm form);

}  // namespace sward::io
