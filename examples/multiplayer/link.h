// Stands in for a game's own networking: frames over TCP, on loopback only.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace game {

enum class Kind : std::uint8_t {
    hello,    // Either way: the sender's fingerprint.
    harvest,  // To a client: a message from vegbake, as it is.
    turn,     // To a client: answer with `fell` or `resync`.
    end,      // To a client: the game is over.
    fell,     // To the server: keys.
    resync,   // To the server: send a snapshot.
};

/// On the wire: its kind, the size of its body as a u32, and the body.
struct Frame {
    Kind kind = Kind::hello;
    std::vector<std::uint8_t> body;
};

/// Appends a number, little-endian.
template <class Whole>
void append(std::vector<std::uint8_t>& bytes, Whole number) {
    for (std::size_t i = 0; i < sizeof(Whole); ++i) {
        bytes.push_back(static_cast<std::uint8_t>(static_cast<std::uint64_t>(number) >> (8 * i)));
    }
}

/// The number that `bytes` starts with. They must be enough.
template <class Whole>
Whole number_at(std::span<const std::uint8_t> bytes) {
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < sizeof(Whole); ++i) number |= std::uint64_t{bytes[i]} << (8 * i);
    return static_cast<Whole>(number);
}

/// A socket, closed when this goes. Every wait on it ends after a minute.
class Link {
public:
    /// On a port that the system chooses.
    static Link listen();
    static Link connect(std::uint16_t port);

    Link(Link&& other) noexcept : socket_(std::exchange(other.socket_, -1)) {}
    Link& operator=(Link&& other) noexcept {
        std::swap(socket_, other.socket_);
        return *this;
    }
    ~Link();

    [[nodiscard]] std::uint16_t port() const;
    [[nodiscard]] Link accept() const;

    /// Returns the bytes on the wire. If the other side has gone, the next `receive` says so.
    std::size_t send(const Frame& frame) const;
    /// Nothing if the other side has gone.
    [[nodiscard]] std::optional<Frame> receive() const;

    /// Exchanges fingerprints, and says whether they are equal.
    [[nodiscard]] bool greet(std::uint64_t fingerprint) const;

private:
    explicit Link(int socket);

    int socket_;
};

}  // namespace game
