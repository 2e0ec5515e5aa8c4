/* Reading and writing addresses. */
#include "wire/address.h"

static const char *const schemes[] = {
    [LMSG_TRANSPORT_UNIX] = "unix:",
    [LMSG_TRANSPORT_PIPE] = "pipe:",
    [LMSG_TRANSPORT_FIFO] = "fifo:",
    [LMSG_TRANSPORT_TCP] = "tcp:",
};

static bool read_scheme(lmsg_slice text, lmsg_address *address) {
    for (size_t i = 0; i < LMSG_COUNT_OF(schemes); i++) {
        const lmsg_slice scheme = lmsg_slice_of(schemes[i]);
        if (lmsg_slice_starts_with_blind(text, scheme)) {
            *address = (lmsg_address){(lmsg_transport)i, lmsg_slice_after(text, scheme.length), 0};
            return true;
        }
    }
    return false;
}

/* Splits `place` into host and port. Returns what is wrong, or null. */
static const char *read_host_and_port(lmsg_address *address) {
    const lmsg_slice text = address->place;
    size_t port_start = text.length;
    while (port_start > 0 && text.data[port_start - 1] != ':') {
        port_start--;
    }
    uint64_t port;
    if (!lmsg_slice_to_u64(lmsg_slice_after(text, port_start), &port) || port > UINT16_MAX) {
        return "it must end in a port from 0 to 65535";
    }
    lmsg_slice host = port_start ? lmsg_slice_first(text, port_start - 1) : LMSG_SLICE("127.0.0.1");
    if (host.length >= 2 && host.data[0] == '[' && host.data[host.length - 1] == ']') {
        host = (lmsg_slice){host.data + 1, host.length - 2};
    } else if (memchr(host.data, ':', host.length)) {
        return "an IPv6 host goes in brackets, as in tcp:[::1]:7000";
    }
    address->place = host;
    address->port = (uint16_t)port;
    return host.length ? nullptr : "the host is empty; tcp:PORT means this machine";
}

bool lmsg_address_has_scheme(lmsg_slice text) {
    lmsg_address address;
    return read_scheme(text, &address);
}

bool lmsg_address_parse(lmsg_slice text, lmsg_address *address, lmsg_buffer *error) {
    const char *fault = nullptr;
    if (!read_scheme(text, address)) {
        fault = "use unix:PATH, fifo:PATH, pipe:NAME, tcp:PORT or tcp:HOST:PORT";
    } else if (address->place.length == 0) {
        fault = "nothing follows the colon";
    } else if (address->transport == LMSG_TRANSPORT_TCP) {
        fault = read_host_and_port(address);
    }
    if (fault) {
        lmsg_buffer_printf(error, "\"%.*s\" is not an address: %s", LMSG_SLICE_ARGUMENTS(text),
                           fault);
    }
    return !fault;
}

void lmsg_address_write(lmsg_buffer *out, const lmsg_address *address) {
    lmsg_buffer_append_text(out, schemes[address->transport]);
    if (address->transport != LMSG_TRANSPORT_TCP) {
        lmsg_buffer_append_slice(out, address->place);
        return;
    }
    const bool is_ipv6 = memchr(address->place.data, ':', address->place.length) != nullptr;
    lmsg_buffer_printf(out, is_ipv6 ? "[%.*s]:%u" : "%.*s:%u", LMSG_SLICE_ARGUMENTS(address->place),
                       (unsigned)address->port);
}
