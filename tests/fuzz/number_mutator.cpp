// In text, most changes of a byte only break the syntax. This replaces a whole number in every other mutation.
#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
    constexpr const char* numbers[] = {
        "0",      "1",    "2",     "3",      "4",       "5",          "6",          "-1",
        "0.01",   "0.5",  "64",    "90",     "255",     "1000",       "5120",       "5121",
        "5122",   "5125", "32000", "999999", "-999999", "2147483647", "4294967296", "18446744073709551615",
        "1e-300", "1e38", "1e300", "nan",    "inf"};
    std::string text(data, data + size);
    std::vector<std::size_t> starts;
    for (std::size_t at = 0; (at = text.find_first_of("0123456789", at)) < size;
         at = text.find_first_not_of("0123456789.", at)) {
        starts.push_back(at);
    }
    std::mt19937 random(seed);
    if (starts.empty() || random() % 2 == 0) return LLVMFuzzerMutate(data, size, room);

    const std::size_t start = starts[random() % starts.size()];
    text.replace(start, text.find_first_not_of("0123456789.", start) - start, numbers[random() % std::size(numbers)]);
    text.resize(std::min(text.size(), room));
    std::copy(text.begin(), text.end(), data);
    return text.size();
}
