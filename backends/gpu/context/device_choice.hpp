// Which device Sward's own program and tests take, in either graphics API. It is not installed.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <cstdlib>
#include <string>
#include <utility>

#include "sward/result.hpp"

namespace sward::gpu {

class DeviceChoice {
public:
    /// `choice` is a device's number or a part of its name in any case. If it is empty, SWARD_DEVICE says.
    DeviceChoice(const char* api, std::string choice) : api_(api), choice_(std::move(choice)) {
        if (const char* variable = std::getenv("SWARD_DEVICE"); choice_.empty() && variable != nullptr)
            choice_ = variable;
    }

    [[nodiscard]] bool allows(std::size_t number, const std::string& name) const {
        if (choice_.empty()) return true;
        if (choice_.find_first_not_of("0123456789") == std::string::npos) return choice_ == std::to_string(number);
        const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
        return !std::ranges::search(name, choice_, {}, lower, lower).empty();
    }

    /// `remark` follows the device's number in the refusal.
    void pass_over(std::size_t number, const std::string& remark) {
        passed_over_ += (passed_over_.empty() ? ": " : "; ") + std::to_string(number) + " " + remark;
    }

    [[nodiscard]] Error refusal() const {
        if (choice_.empty()) return {"no " + api_ + " device can draw grass" + passed_over_, ErrorKind::unsupported};
        return {"SWARD_DEVICE is '" + choice_ + "', which names no " + api_ + " device that can draw grass" +
                passed_over_};
    }

private:
    std::string api_;
    std::string choice_;
    std::string passed_over_;
};

}  // namespace sward::gpu
