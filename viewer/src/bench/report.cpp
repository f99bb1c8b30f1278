#include "bench/report.hpp"

#include <nlohmann/json.hpp>

#include "world/text.hpp"

namespace sward::viewer {
namespace {

using Json = nlohmann::ordered_json;

struct ToJson {
    Json operator()(const auto& value) const { return value; }
    Json operator()(double value) const { return std::stod(formatted("%.4g", value)); }
    Json operator()(const std::vector<Report::Entry>& entries) const {
        Json object = Json::object();
        for (const Report::Entry& entry : entries) object[entry.name] = std::visit(*this, entry.value);
        return object;
    }
};

}  // namespace

Report& Report::put(std::string name, Value value) {
    entries_.push_back({std::move(name), std::move(value)});
    return *this;
}

Report& Report::append(const Report& more) {
    entries_.insert(entries_.end(), more.entries_.begin(), more.entries_.end());
    return *this;
}

std::string Report::json() const { return ToJson{}(entries_).dump(2, ' ', false, Json::error_handler_t::replace); }

}  // namespace sward::viewer
