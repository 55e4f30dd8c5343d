// A net driver: it carries datagrams, and knows nothing of the game. This one speaks plain UDP over
// IPv4, with POSIX sockets, so it can play against the stock driver. Put your own radio, pipe or
// tunnel in the socket's place.
//
// `hardpoint dev . --port @ID@:127.0.0.1:4620` hosts a game, and takes up each save in mid-game.
// Nothing here may wait: give slow work to a thread. Datagrams may be lost, repeated or reordered.

#define _POSIX_C_SOURCE 200809L
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "hardpoint.h"

#define DATAGRAM_BYTES 1200

typedef struct sockaddr_in address;
// An address as text, which is how the host knows a peer.
typedef char name[HP_MOST_ADDRESS_BYTES + 1];

// One open port.
typedef struct port {
  int socket;
  bool listens;
  address server; // The one that a caller calls.
  name local;
} port;

static const hp_host *host;

// The player reads why.
static hp_status refuse(const char *why) {
  const hp_core_service *core = host->import(host->context, hp_text(HP_CORE))->table;
  core->fail(host->context, hp_text(why));
  return HP_FAILED;
}

// Leaves `out` as it is unless the bytes are ADDRESS:PORT.
static bool parse(hp_bytes bytes, address *out) {
  name copy = "", ip;
  unsigned number;
  char more;
  if (bytes.length == 0 || bytes.length >= sizeof copy) return false;
  memcpy(copy, bytes.data, bytes.length);
  if (sscanf(copy, "%[^:]:%5u%c", ip, &number, &more) != 2 || number > 65535) return false;
  address found = {.sin_family = AF_INET, .sin_port = htons((uint16_t)number)};
  if (inet_pton(AF_INET, ip, &found.sin_addr) != 1) return false;
  *out = found;
  return true;
}

static void format(const address *in, name out) {
  char ip[INET_ADDRSTRLEN];
  inet_ntop(AF_INET, &in->sin_addr, ip, sizeof ip);
  snprintf(out, sizeof(name), "%s:%u", ip, (unsigned)ntohs(in->sin_port));
}

// The host also calls this just to try the library, so it opens nothing.
static hp_status create(const hp_source *source, const hp_sink *description, void **instance) {
  (void)source, (void)description, (void)instance;
  return HP_OK;
}

// It must free the device, for the next version to open.
static hp_status close_port(void *pointer) {
  port *self = pointer;
  if (self->socket >= 0) close(self->socket);
  free(self);
  return HP_OK;
}

static hp_status open_port(void *instance, const hp_opening *opening, void **out) {
  (void)instance;
  address named;
  if (!parse(opening->options, &named)) return refuse("give ADDRESS:PORT, as in @ID@:127.0.0.1:4620");
  address local = named;
  if (!opening->listens) {
    local.sin_port = 0;
    if (ntohl(named.sin_addr.s_addr) >> 24 != 127) local.sin_addr.s_addr = htonl(INADDR_ANY);
  }
  // After a reload the peers must find it where it was.
  parse(opening->resume, &local);

  port *self = malloc(sizeof(port));
  if (!self) return refuse("there is no memory left");
  *self = (port){.socket = socket(AF_INET, SOCK_DGRAM, 0), .listens = opening->listens, .server = named};
  socklen_t length = sizeof local;
  if (self->socket < 0 || fcntl(self->socket, F_SETFD, FD_CLOEXEC) ||
      fcntl(self->socket, F_SETFL, O_NONBLOCK) ||
      bind(self->socket, (struct sockaddr *)&local, length) ||
      getsockname(self->socket, (struct sockaddr *)&local, &length)) {
    const char *why = strerror(errno);
    close_port(self);
    return refuse(why);
  }
  format(&local, self->local);
  *out = self;
  return HP_OK;
}

static hp_status describe(void *pointer, hp_link_state *link) {
  port *self = pointer;
  link->datagram_bytes = DATAGRAM_BYTES;
  link->bytes_per_s = 0; // Give a slow link's rate, and the game sends only what matters most.
  link->resume = hp_text(self->local);
  if (self->listens) link->bound = hp_text(self->local);
  return HP_OK;
}

// An empty address is a caller's server.
static hp_status send_datagram(void *pointer, hp_bytes to, hp_bytes datagram) {
  port *self = pointer;
  address peer = self->server;
  if (self->listens && !parse(to, &peer)) return HP_FAILED;
  ssize_t sent =
      sendto(self->socket, datagram.data, datagram.length, 0, (struct sockaddr *)&peer, sizeof peer);
  return sent < 0 ? HP_FAILED : HP_OK;
}

static hp_status receive(void *pointer, const hp_inbox *inbox) {
  port *self = pointer;
  // One byte more, so that the host can tell a datagram that is too large.
  uint8_t buffer[DATAGRAM_BYTES + 1];
  for (uint32_t count = 0; count < inbox->most; count++) {
    address from;
    socklen_t length = sizeof from;
    ssize_t bytes = recvfrom(self->socket, buffer, sizeof buffer, 0, (struct sockaddr *)&from, &length);
    if (bytes < 0) break;
    name sender = "";
    if (self->listens) {
      format(&from, sender);
    } else if (from.sin_addr.s_addr != self->server.sin_addr.s_addr ||
               from.sin_port != self->server.sin_port) {
      continue;
    }
    inbox->deliver(inbox->context, hp_text(sender), (hp_bytes){buffer, (size_t)bytes});
  }
  return HP_OK;
}

static const hp_net_table TABLE = {
    .base = {.table_size = sizeof(hp_net_table), .create = create},
    .open = open_port,
    .close = close_port,
    .describe = describe,
    .send = send_datagram,
    .receive = receive,
};

static const hp_export EXPORTS[] = {
    {.interface = HP_NET, .id = "@ID@", .summary = "Datagrams: @ID@:ADDRESS:PORT", .table = &TABLE},
};

const hp_plugin *hardpoint_plugin(const hp_host *given) {
  host = given;
  static const hp_plugin PLUGIN = {
      .size = sizeof(hp_plugin),
      .abi_version = HP_ABI_VERSION,
      .layout = HP_LAYOUT,
      .version = "0.1.0",
      .exports = EXPORTS,
      .export_count = sizeof EXPORTS / sizeof *EXPORTS,
  };
  return &PLUGIN;
}
