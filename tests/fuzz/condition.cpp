// Saved and sent conditions. The input is sealed with its checksum here, or nothing would get past that.
#include "sward/condition.hpp"

#include "canopy/byte_stream.hpp"
#include "fuzz.hpp"
#include "sward/system.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sward;
    detail::ByteWriter writer;
    for (std::size_t i = 0; i < size; ++i) writer.fixed(data[i], 1);
    const std::vector<std::byte> bytes = std::move(writer).seal();

    for (const bool is_save : {true, false}) {
        System system = *System::create({});
        Condition& condition = system.condition();
        test::insist(static_cast<bool>(condition.set_limits({.memory_bytes = 1 << 18})), "the limit is taken");
        if (is_save) test::insist(condition.set_time(100) && condition.burn({Circle{{1, 1}, 2}}), "a burn is taken");
        const std::vector<std::byte> before = *condition.save();
        const ConditionVersion version = condition.version();

        const Status read = is_save ? condition.load(bytes) : condition.apply_changes(bytes);
        const std::vector<std::byte> after = *condition.save();
        if (!read) {
            test::insist(read.error().kind != ErrorKind::failed, read.error().message);
            test::insist(after == before && condition.version() == version, "a refusal changes nothing");
            continue;
        }
        System other = *System::create({});
        test::insist(other.condition().load(after) && *other.condition().save() == after,
                     "what is read saves and loads");
    }
    return 0;
}
