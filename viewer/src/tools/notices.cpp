#include "tools/notices.hpp"

#include <utility>

#include "world/log.hpp"

namespace sward::viewer {

bool Notices::report(const Status& status) {
    if (status) return true;
    // A slider that is held past a limit is refused on every frame.
    if (!replace({Notice::Kind::error, status.error().message, 8})) log_warning(status.error().message);
    return false;
}

void Notices::tell(std::string text) {
    log_info(text);
    replace({Notice::Kind::news, std::move(text), 4});
}

void Notices::note(std::string text) {
    log_info(text);
    shown_.push_back({Notice::Kind::note, std::move(text), 20});
}

void Notices::pass_time(double seconds) {
    for (Notice& notice : shown_) notice.seconds_left -= seconds;
    std::erase_if(shown_, [](const Notice& notice) { return notice.seconds_left < 0; });
}

bool Notices::replace(Notice notice) {
    const auto replaced = std::erase_if(shown_, [&](const Notice& other) { return other.kind == notice.kind; });
    shown_.push_back(std::move(notice));
    return replaced > 0;
}

}  // namespace sward::viewer
