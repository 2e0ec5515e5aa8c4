/* A spdlog sink that writes to libmsg. A logger's name becomes the channel. */
#ifndef LMSG_SINK_H
#define LMSG_SINK_H

#include <lmsg.h>
#include <spdlog/sinks/sink.h>

#include <memory>
#include <string>

/* libmsg is safe on any thread and adds the time itself, so this needs no lock and no pattern. */
class lmsg_sink final : public spdlog::sinks::sink {
  public:
    void log(const spdlog::details::log_msg &message) override {
        const std::string channel(message.logger_name.begin(), message.logger_name.end());
        /* spdlog numbers its six levels as libmsg does. */
        lmsg_write(static_cast<int>(message.level), channel.empty() ? "game" : channel.c_str(),
                   message.payload.data(), message.payload.size());
    }

    void flush() override {
        lmsg_flush();
    }

    void set_pattern(const std::string &) override {
    }

    void set_formatter(std::unique_ptr<spdlog::formatter>) override {
    }
};

#endif
