#include "link.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace game {
namespace {

constexpr std::uint32_t largest_body = 16 << 20;

int checked(int result, const char* action) {
    if (result < 0) throw std::system_error(errno, std::generic_category(), action);
    return result;
}

sockaddr_in loopback(std::uint16_t port) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    address.sin_port = htons(port);
    return address;
}

bool read_exactly(int socket, std::span<std::uint8_t> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::recv(socket, bytes.data(), bytes.size(), 0);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) return false;
        bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
    return true;
}

}  // namespace

Link::Link(int socket) : socket_(socket) {
    const timeval patience{60, 0};
    ::setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
    ::setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
    const int on = 1;
    ::setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
}

Link::~Link() {
    if (socket_ >= 0) ::close(socket_);
}

Link Link::listen() {
    Link link(checked(::socket(AF_INET, SOCK_STREAM, 0), "socket"));
    const sockaddr_in address = loopback(0);
    checked(::bind(link.socket_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)), "bind");
    checked(::listen(link.socket_, 4), "listen");
    return link;
}

Link Link::connect(std::uint16_t port) {
    Link link(checked(::socket(AF_INET, SOCK_STREAM, 0), "socket"));
    const sockaddr_in address = loopback(port);
    checked(::connect(link.socket_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)), "connect");
    return link;
}

std::uint16_t Link::port() const {
    sockaddr_in address{};
    socklen_t size = sizeof(address);
    checked(::getsockname(socket_, reinterpret_cast<sockaddr*>(&address), &size), "getsockname");
    return ntohs(address.sin_port);
}

Link Link::accept() const {
    return Link(checked(::accept(socket_, nullptr, nullptr), "waiting for a player"));
}

std::size_t Link::send(const Frame& frame) const {
    std::vector<std::uint8_t> bytes;
    append(bytes, static_cast<std::uint8_t>(frame.kind));
    append(bytes, static_cast<std::uint32_t>(frame.body.size()));
    bytes.insert(bytes.end(), frame.body.begin(), frame.body.end());
    std::size_t sent = 0;
    while (sent < bytes.size()) {
        const ssize_t count = ::send(socket_, bytes.data() + sent, bytes.size() - sent, MSG_NOSIGNAL);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) {
            ::shutdown(socket_, SHUT_RDWR);
            break;
        }
        sent += static_cast<std::size_t>(count);
    }
    return sent;
}

std::optional<Frame> Link::receive() const {
    std::array<std::uint8_t, 5> head{};
    if (!read_exactly(socket_, head)) return std::nullopt;
    const auto size = number_at<std::uint32_t>(std::span(head).subspan(1));
    if (size > largest_body) return std::nullopt;
    Frame frame{static_cast<Kind>(head[0]), std::vector<std::uint8_t>(size)};
    if (!read_exactly(socket_, frame.body)) return std::nullopt;
    return frame;
}

bool Link::greet(std::uint64_t fingerprint) const {
    Frame mine{Kind::hello, {}};
    append(mine.body, fingerprint);
    send(mine);
    const std::optional<Frame> theirs = receive();
    return theirs && theirs->kind == Kind::hello && theirs->body == mine.body;
}

}  // namespace game
