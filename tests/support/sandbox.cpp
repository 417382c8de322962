#include "support/sandbox.h"

#include <sys/wait.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace vegbake::test {
namespace {

namespace fs = std::filesystem;

std::string shell_word(const std::string& text) {
    std::string word = "'";
    for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return word + "'";
}

}  // namespace

Sandbox::Sandbox() : root_((fs::temp_directory_path() / "vegbake-test-XXXXXX").string()) {
    if (mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot make " + root_);
    fs::create_directory(path());
}

Sandbox::~Sandbox() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
}

std::string Sandbox::path(const std::string& name) const {
    return root_ + "/files" + (name.empty() ? "" : "/") + name;
}

std::string Sandbox::write(const std::string& name, std::string_view content) const {
    fs::create_directories(fs::path(path(name)).parent_path());
    std::ofstream(path(name), std::ios::binary) << content;
    return path(name);
}

std::string Sandbox::read(const std::string& name) const {
    return read_whole(path(name));
}

bool Sandbox::has(const std::string& name) const {
    return fs::exists(path(name));
}

std::vector<std::string> Sandbox::names() const {
    std::vector<std::string> found;
    for (const auto& entry : fs::directory_iterator(path()))
        found.push_back(entry.path().filename().string());
    std::sort(found.begin(), found.end());
    return found;
}

Run Sandbox::vegbake(const std::vector<std::string>& arguments) const {
    std::string command = "vegbake";
    for (const std::string& argument : arguments) command += " " + shell_word(argument);
    return shell(command);
}

Run Sandbox::shell(const std::string& command) const {
    const std::string programs = fs::path(VEGBAKE_PROGRAM).parent_path().string();
    const std::string line = "cd " + shell_word(path()) + " && PATH=" + shell_word(programs) +
                             ":\"$PATH\" bash -c " + shell_word(command) + " >../out 2>../err </dev/null";
    const int status = std::system(line.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_whole(root_ + "/out"),
            read_whole(root_ + "/err")};
}

std::string read_whole(const std::string& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path);
    std::ostringstream content;
    content << file.rdbuf();
    return content.str();
}

std::string source_path(const std::string& name) {
    return VEGBAKE_SOURCE_DIR "/" + name;
}

std::optional<std::string> public_data(const std::string& name) {
    if (fs::is_directory(VEGBAKE_TEST_DATA)) return VEGBAKE_TEST_DATA "/" + name;
    std::puts("SKIPPED: no folder of public data at " VEGBAKE_TEST_DATA);
    return std::nullopt;
}

}  // namespace vegbake::test
