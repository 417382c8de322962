// Files and processes for tests.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vegbake::test {

struct Run {
    int status = 0;  ///< 128 plus the signal, if one ended it.
    std::string out, err;
};

/// A temporary folder that goes when this does.
class Sandbox {
public:
    Sandbox();
    ~Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;

    [[nodiscard]] std::string path(const std::string& name = "") const;

    /// Makes the folders on the way, and returns the file's path.
    std::string write(const std::string& name, std::string_view content) const;
    [[nodiscard]] std::string read(const std::string& name) const;
    [[nodiscard]] bool has(const std::string& name) const;

    /// The names at its top, sorted.
    [[nodiscard]] std::vector<std::string> names() const;

    /// Runs the vegbake program in the folder.
    Run vegbake(const std::vector<std::string>& arguments) const;

    /// Runs a shell command in the folder, with `vegbake` on the path.
    Run shell(const std::string& command) const;

private:
    std::string root_;
};

std::string read_whole(const std::string& path);

/// A path inside the checkout.
std::string source_path(const std::string& name);

/// A path inside the folder of public data. Without it, this reports the test as skipped and
/// returns nothing, and the test should return.
std::optional<std::string> public_data(const std::string& name);

}  // namespace vegbake::test
