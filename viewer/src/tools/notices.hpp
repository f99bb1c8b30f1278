#pragma once

#include <string>
#include <vector>

#include <sward/result.hpp>

namespace sward::viewer {

struct Notice {
    enum class Kind { note, news, error };

    Kind kind = Kind::news;
    std::string text;
    double seconds_left = 0;
};

/// The messages at the foot of the window. Each is logged too.
class Notices {
public:
    /// Shows a refusal in place of the last, and returns whether there was none.
    bool report(const Status& status);
    /// In place of the last thing that was told.
    void tell(std::string text);
    /// For long enough to be read, beside any others.
    void note(std::string text);

    void pass_time(double seconds);
    void clear() { shown_.clear(); }
    /// Oldest first.
    const std::vector<Notice>& shown() const { return shown_; }

private:
    /// Returns whether there was one of its kind.
    bool replace(Notice notice);

    std::vector<Notice> shown_;
};

}  // namespace sward::viewer
