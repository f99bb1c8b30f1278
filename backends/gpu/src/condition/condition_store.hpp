// Every ground's condition on the GPU, in one array that layout.glsl describes. An update writes only the tiles that
// have changed and their entries in the table, and grass that is growing back writes nothing.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "condition/condition_field.hpp"
#include "store/free_list.hpp"
#include "sward/gpu/frame.hpp"
#include "sward/result.hpp"

namespace sward::gpu {

/// What the store asks of a graphics API. Sizes and places are in rows of 16 bytes.
class ConditionDevice {
public:
    virtual ~ConditionDevice() = default;

    /// The contents are lost. 0 frees the array, and can't fail.
    virtual Status resize(std::size_t rows) = 0;
    virtual Status write(std::uint32_t first, std::span<const layout::uvec4> rows) = 0;
};

class ConditionStore {
public:
    /// The device must outlive it.
    explicit ConditionStore(ConditionDevice& device) : device_(device) {}

    /// Empties `changes`. If it throws, what is left there is still to be applied.
    void apply(GroundId ground, ConditionChanges& changes);
    void remove(GroundId ground) noexcept;

    /// Writes what has been applied. After a failure no condition is drawn, and the next call writes it all again.
    Status flush();

    /// Null if the GPU has no tile of that ground.
    [[nodiscard]] const ConditionField* field_of(GroundId ground) const;
    [[nodiscard]] std::uint32_t table_mask() const { return static_cast<std::uint32_t>(table_.size()) - 1; }

private:
    /// Rows that are waiting to be written.
    struct Run {
        std::uint32_t first = 0;
        std::uint32_t rows = 0;
    };

    void replace(GroundId ground, ConditionField& field, Cell place, const std::shared_ptr<const ConditionTile>& tile);
    void store(GroundId ground, Cell place, ConditionField::Held& held);
    [[nodiscard]] std::uint32_t slot_of(GroundId ground, Cell place) const;
    void erase_entry(std::uint32_t slot);
    Status rebuild();
    Status write_runs();

    ConditionDevice& device_;
    std::map<GroundId, ConditionField> fields_;
    bool stale_ = false;  ///< What follows, and the GPU's array, have to be made anew from the fields.
    std::vector<layout::uvec4> table_;
    FreeList free_;
    std::size_t capacity_ = 0;  ///< Rows, the table's included.
    std::size_t tiles_ = 0;
    std::size_t tile_rows_ = 0;
    std::vector<Run> runs_;
    std::vector<layout::uvec4> written_;  ///< For those runs, end to end.
    std::vector<std::uint32_t> changed_slots_;
};

}  // namespace sward::gpu
