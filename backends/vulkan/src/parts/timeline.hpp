// Knows which commands the GPU has finished from the host's frames alone, and keeps objects until then.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <vector>

#include "device/resources.hpp"

namespace sward::vulkan {

/// Commands belong to the period in which they are recorded. One begins with each frame, and whenever the GPU is idle.
enum class Period : std::uint64_t {};

class Timeline {
public:
    explicit Timeline(std::uint32_t frames_in_flight) : frames_in_flight_(frames_in_flight) {}

    void begin_frame();
    void note_idle();

    [[nodiscard]] std::uint64_t frame() const { return frame_; }
    /// The last in which a command that has been given so far will be recorded.
    [[nodiscard]] Period now() const { return Period{period_ + (waiting_.empty() ? 0 : 1)}; }
    [[nodiscard]] bool has_passed(Period period) const { return static_cast<std::uint64_t>(period) <= finished_; }

    /// Keeps a command that was given with no command buffer to take it.
    void postpone(std::function<void()> command) { waiting_.push_back(std::move(command)); }
    void record_postponed();

    [[nodiscard]] std::uint64_t objects() const { return objects_; }
    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

private:
    template <class Object>
    friend class InFlight;

    struct Retired {
        std::shared_ptr<void> object;
        Period last_use{};
    };

    void finish_up_to(std::uint64_t period);

    std::uint32_t frames_in_flight_;
    std::uint64_t frame_ = 0;
    std::uint64_t period_ = 1;
    std::uint64_t finished_ = 0;
    std::deque<std::uint64_t> frame_starts_;  ///< Of the frames that may be in flight.
    std::vector<std::function<void()>> waiting_;
    std::list<Retired> retired_;
    std::uint64_t objects_ = 0;
    std::uint64_t bytes_ = 0;
};

/// An object that commands may use. It outlasts its owner until they have finished, and dropping it allocates nothing.
template <class Object>
class InFlight final : public gpu::Resource {
public:
    InFlight(Timeline& timeline, Object object, std::size_t bytes) : timeline_(timeline), bytes_(bytes) {
        entry_.push_back({std::make_shared<Object>(std::move(object))});
        ++timeline.objects_;
        timeline.bytes_ += bytes;
    }
    ~InFlight() override {
        --timeline_.objects_;
        timeline_.bytes_ -= bytes_;
        entry_.front().last_use = timeline_.now();
        timeline_.retired_.splice(timeline_.retired_.end(), entry_);
    }

    [[nodiscard]] Object& get() const { return *static_cast<Object*>(entry_.front().object.get()); }

private:
    Timeline& timeline_;
    std::size_t bytes_;
    std::list<Timeline::Retired> entry_;
};

template <class Handle, class Object>
Handle in_flight(Timeline& timeline, Object object, std::size_t bytes = 0) {
    return Handle(std::make_unique<InFlight<Object>>(timeline, std::move(object), bytes), bytes);
}

template <class Object, class Tag>
Object& object_of(const gpu::Owned<Tag>& handle) {
    return handle.template as<InFlight<Object>>().get();
}

}  // namespace sward::vulkan
