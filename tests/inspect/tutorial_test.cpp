// Follows docs/tutorial.md as a reader would: it types the commands, saves the files, makes the edits, and
// looks for the output that the page shows.
#include <algorithm>
#include <cmath>

#include "inspect/hillside.h"

namespace vegbake::test {
namespace {

/// The parts of a line that are in backquotes.
std::vector<std::string> code_spans(const std::string& line) {
    std::istringstream parts(line);
    std::vector<std::string> spans;
    for (std::string prose, code; std::getline(parts, prose, '`') && std::getline(parts, code, '`');)
        spans.push_back(code);
    return spans;
}

/// Text without its numbers and spacing, which the page need not follow.
std::string words_only(std::string text) {
    std::erase_if(text, [](char letter) {
        return std::string_view("0123456789., \n").find(letter) != std::string_view::npos;
    });
    return text;
}

class TutorialReader {
public:
    void read_prose(const std::string& line) {
        const std::vector<std::string> spans = code_spans(line);
        if (line.starts_with("Save this as")) file_to_save_ = folder_ + spans.at(0);
        if (!line.starts_with("In `") || line.find("`, change `") == std::string::npos) return;
        std::string rules = box.read(folder_ + spans.at(0));
        box.write(folder_ + spans.at(0),
                  rules.replace(rules.find(spans.at(1)), spans.at(1).size(), spans.at(2)));
    }

    void read_block(const std::string& fence, const std::string& body) {
        if (fence == "```jsonc") {
            box.write(file_to_save_, body);
        } else if (fence == "```text") {
            CHECK_THAT(words_only(output_), has_text(words_only(body)));
        } else {
            REQUIRE(fence == "```sh");
            output_.clear();
            std::istringstream lines(body);
            for (std::string line; std::getline(lines, line);) type(line);
        }
    }

    Hillside box;

private:
    void type(const std::string& line) {
        const Run run = box.shell("cd ./" + folder_ + " && " + line);
        INFO(line << "\n" << run.err);
        REQUIRE(run.status == (line.find("# exits with 1") == std::string::npos ? 0 : 1));
        if (line.starts_with("cd ")) folder_ += line.substr(3) + "/";
        output_ += run.err + run.out;
    }

    std::string folder_, file_to_save_, output_;
};

TEST_CASE("the tutorial works as written") {
    TutorialReader reader;
    std::istringstream page(read_whole(source_path("docs/tutorial.md")));
    for (std::string line; std::getline(page, line);) {
        if (!line.starts_with("```")) {
            reader.read_prose(line);
            continue;
        }
        std::string body;
        for (std::string inner; std::getline(page, inner) && inner != "```";) body += inner + "\n";
        reader.read_block(line, body);
    }

    const Hillside& box = reader.box;
    CHECK(box.read("forest/camp.glb").starts_with("glTF"));
    CHECK(box.has("mine/world.json"));
    const std::vector<Hillside::Row> rows = box.rows("forest/foliage.bin");
    CHECK(std::count_if(rows.begin(), rows.end(),
                        [](const Hillside::Row& row) { return row.species == "willow"; }) > 50);
    CHECK(std::none_of(rows.begin(), rows.end(), [](const Hillside::Row& row) {
        return (row.species == "oak" || row.species == "pine") && std::hypot(row.x - 900, row.z - 160) < 47;
    }));
}

}  // namespace
}  // namespace vegbake::test
