// How vegbake reports trouble. The library throws and returns; it never prints or exits.
#pragma once

#include <stdexcept>
#include <string>

namespace vegbake {

/// `what()` says where, what is wrong and what to do, one line for each fault.
class Error : public std::runtime_error {
public:
    enum class Kind {
        input,      ///< Rules, maps, a file or an argument are wrong, or past a limit.
        output,     ///< Something could not be written.
        cancelled,  ///< The caller asked to stop.
    };

    Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

    [[nodiscard]] Kind kind() const noexcept { return kind_; }

private:
    Kind kind_;
};

/// Something that is allowed but probably not meant.
struct Warning {
    std::string code;  ///< Listing it under `allow` in the rules silences the warning.
    std::string message;
};

}  // namespace vegbake
