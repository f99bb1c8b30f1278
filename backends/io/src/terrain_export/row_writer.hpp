#pragma once

#include <memory>
#include <span>

#include "output.hpp"
#include "sward/io/terrain.hpp"

namespace sward::io {

/// Encodes a grey image into a file, row by row from the top.
template <class Sample>
class RowWriter {
public:
    virtual ~RowWriter() = default;
    virtual void write(std::span<const Sample> row) = 0;
    /// After the last row. It leaves the file to be committed.
    virtual void finish() {}
};

// These two are made for the samples that the formats hold: 8 and 16 bits in a PNG; 16 bits and floats in a RAW file.
template <class Sample>
std::unique_ptr<RowWriter<Sample>> png_writer(Output& file, Size2 size);
template <class Sample>
std::unique_ptr<RowWriter<Sample>> raw_writer(Output& file);

std::unique_ptr<RowWriter<float>> geotiff_writer(Output& file, const Lattice& posts);
std::unique_ptr<RowWriter<float>> exr_writer(Output& file, Size2 size);

}  // namespace sward::io
