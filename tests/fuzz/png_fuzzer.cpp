// PNG behind its checksums, which are added here. The input is six bytes that stand for the header and
// the palette's and transparency's lengths, and then filtered rows.
#include "image/deflate.h"
#include "image_checks.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace vegbake::impl;
    if (size < 6) return 0;
    std::vector<std::uint8_t> file{0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    const auto add_number = [&](std::size_t number) {
        for (const int shift : {24, 16, 8, 0}) file.push_back(static_cast<std::uint8_t>(number >> shift));
    };
    const auto add_chunk = [&](std::string_view type, ByteView content) {
        add_number(content.size());
        for (const char letter : type) file.push_back(letter);
        for (const std::uint8_t byte : content) file.push_back(byte);
        add_number(png_crc(ByteView(file).last(content.size() + 4)));
    };
    const ByteView rows(data + 6, size - 6);
    add_chunk("IHDR", std::vector<std::uint8_t>{0, 0, 0, data[0], 0, 0, 0, data[1], data[2],
                                                static_cast<std::uint8_t>(data[3] / 2), 0, 0,
                                                static_cast<std::uint8_t>(data[3] % 2)});
    add_chunk("PLTE", std::vector<std::uint8_t>(4 * data[4], 7));
    add_chunk("tRNS", rows.first(std::min<std::size_t>(data[5], rows.size())));
    if (!rows.empty()) add_chunk("IDAT", deflate_quickly(rows));
    add_chunk("IEND", {});

    MemoryFiles files;
    files.add("map.png", own_bytes(std::move(file)));
    vegbake::test::check_maps(files, {"map.png"});
    return 0;
}
