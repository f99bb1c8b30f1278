#include "arguments.hpp"

#include "objects.hpp"

namespace sward::c {
namespace {

/// The host may still hold `returned` when a later call fails.
struct Messages {
    std::string unread;
    std::string returned;
};

Messages& messages() noexcept { return kept_for_thread<Messages, sward_error>(); }

sward_result code_of(ErrorKind kind) {
    switch (kind) {
        case ErrorKind::bad_input: return SWARD_BAD_INPUT;
        case ErrorKind::unsupported: return SWARD_UNSUPPORTED;
        case ErrorKind::out_of_memory: return SWARD_OUT_OF_MEMORY;
        case ErrorKind::failed: break;
    }
    return SWARD_FAILED;
}

}  // namespace

sward_result note_failure(const char* function) noexcept {
    const Error error = detail::current_error();
    try {
        messages().unread = std::string(function) + ": " + error.message;
    } catch (...) {
        messages().unread = "out of memory";  // short enough to need none
        return SWARD_OUT_OF_MEMORY;
    }
    try {
        throw;
    } catch (const BadHandle&) {
        return SWARD_BAD_HANDLE;
    } catch (...) {
        return code_of(error.kind);
    }
}

void check_size(std::size_t size, std::size_t newest, const char* name) {
    // The sizeof of a pointer to the struct would pass for one in which every member has its default.
    if (size <= sizeof(std::size_t) || size % sizeof(std::size_t) != 0) {
        throw Failure(std::string(name) + "->size is " + std::to_string(size) + ": set it to the struct's sizeof");
    }
    if (size > newest) {
        throw Failure(std::string(name) + " has " + std::to_string(size) + " bytes, so it is from a newer sward.h: " +
                          "version " SWARD_VERSION " knows " + std::to_string(newest),
                      ErrorKind::unsupported);
    }
}

void check_choice(std::int32_t value, std::int32_t last, const char* name) {
    if (value >= 0 && value <= last) return;
    throw Failure(std::string(name) + " must be 0 to " + std::to_string(last) + ", not " + std::to_string(value));
}

void check_flags(std::uint32_t flags, std::uint32_t known, const char* name) {
    if ((flags & ~known) == 0) return;
    throw Failure(std::string(name) + " has unknown flags: " + std::to_string(flags & ~known));
}

std::vector<std::string> strings_of(const char* const* first, std::size_t count, const char* name) {
    std::vector<std::string> strings;
    for (const char* text : array_of(first, count, name)) {
        if (text == nullptr) throw Failure(std::string(name) + "[" + std::to_string(strings.size()) + "] is null");
        strings.emplace_back(text);
    }
    return strings;
}

}  // namespace sward::c

const char* sward_version() { return SWARD_VERSION; }

const char* sward_error() {
    auto& [unread, returned] = sward::c::messages();
    if (!unread.empty()) {
        returned.swap(unread);
        unread.clear();
    }
    return returned.c_str();
}
