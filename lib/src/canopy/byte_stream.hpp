// Integers of variable length, and the checksum that seals them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sward/detail/errors.hpp"

namespace sward::detail {

/// The CRC-32 of zlib and PNG. The core links neither.
inline std::uint32_t checksum_of(std::span<const std::byte> bytes) {
    static constexpr auto table = [] {
        std::array<std::uint32_t, 256> entries{};
        for (std::uint32_t i = 0; i < 256; ++i) {
            entries[i] = i;
            for (int bit = 0; bit < 8; ++bit) entries[i] = entries[i] >> 1 ^ (entries[i] & 1) * 0xedb88320;
        }
        return entries;
    }();
    std::uint32_t crc = 0xffffffff;
    for (const std::byte byte : bytes) crc = table[(crc ^ static_cast<std::uint32_t>(byte)) & 255] ^ crc >> 8;
    return ~crc;
}

class ByteWriter {
public:
    void fixed(std::uint64_t value, int size) {
        for (int i = 0; i < size; ++i) bytes_.push_back(static_cast<std::byte>(value >> 8 * i));
    }
    void number(std::uint64_t value) {
        for (; value >= 128; value >>= 7) fixed(value | 128, 1);
        fixed(value, 1);
    }
    void offset(std::int64_t value) { number(static_cast<std::uint64_t>(value << 1 ^ value >> 63)); }

    std::uint32_t checksum() const { return checksum_of(bytes_); }
    std::vector<std::byte> seal() && {
        fixed(checksum(), 4);
        return std::move(bytes_);
    }

private:
    std::vector<std::byte> bytes_;
};

class ByteReader {
public:
    explicit ByteReader(std::span<const std::byte> bytes) : rest_(bytes) {}

    [[noreturn]] static void refuse(const std::string& cause) { throw Failure("the bytes are damaged: " + cause); }

    std::uint64_t fixed(std::size_t size) {
        if (rest_.size() < size) refuse("they end too soon");
        std::uint64_t value = 0;
        for (std::size_t i = 0; i < size; ++i) value |= static_cast<std::uint64_t>(rest_[i]) << 8 * i;
        rest_ = rest_.subspan(size);
        return value;
    }
    template <class T>
    T number(const char* what, T most) {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 63; shift += 7) {
            const std::uint64_t byte = fixed(1);
            value |= (byte & 127) << shift;
            if (value > static_cast<std::uint64_t>(most)) break;
            if (byte < 128) return static_cast<T>(value);
        }
        refuse(std::string(what) + " is out of range");
    }
    std::int64_t offset(const char* what, std::int64_t most) {
        const std::int64_t value = number(what, 2 * most);
        return value >> 1 ^ -(value & 1);
    }
    /// Of things that take a byte or more each.
    std::size_t count(const char* what) { return number(what, rest_.size()); }
    void finish() const {
        if (!rest_.empty()) refuse("they go on after their end");
    }

private:
    std::span<const std::byte> rest_;
};

}  // namespace sward::detail
