// The probe in C. Tests choose its faults and its quirks with -D.
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "hardpoint.h"

#ifndef FAULT
#define FAULT ""
#endif
#ifndef AT // Seconds; below zero is at load.
#define AT 1e30
#endif
#ifndef ABI
#define ABI HP_ABI_VERSION
#endif
#ifndef LAYOUT
#define LAYOUT HP_LAYOUT
#endif
#ifndef TABLE_SIZE
#define TABLE_SIZE sizeof(hp_aircraft_table)
#endif

int elsewhere(void);

static int is(const char *fault) { return strcmp(FAULT, fault) == 0; }

static void *write_to_null(void *unused) {
  *(volatile int *)unused = 1;
  return 0;
}

static int overflow(volatile int depth) { return depth < 0 ? 0 : overflow(depth + 1) + depth; }

static void misbehave(void) {
  pthread_t thread;
  if (is("null")) write_to_null(0);
  if (is("abort")) abort();
  if (is("exit")) exit(0);
  if (is("overflow")) overflow(0);
  for (volatile int spin = is("loop"); spin;) {}
  if (is("thread") && !pthread_create(&thread, 0, write_to_null, 0)) pthread_join(thread, 0);
}

static hp_status create(const hp_source *source, const hp_sink *description, void **instance) {
  static const char json[] = "{\"title\": \"Probe\"}";
  description->write(description->context, (hp_bytes){(const uint8_t *)json, sizeof json - 1});
  return HP_OK;
}

static hp_status loads(const void *instance, const hp_batch *batch) {
  for (size_t i = 0; i < batch->count; i++) {
    const hp_flight *now = &batch->flights[i];
    hp_loads *out = &batch->loads[i];
    double kg = out->mass.mass_kg;
    hp_vec3 air = now->airspeed_body_mps, g = now->gravity_body_mps2, rates = now->rates_body_radps;
    out->force_body_n = (hp_vec3){kg * (200 * now->controls.throttle - air.x - g.x),
                                  kg * (-air.y - g.y), kg * (-air.z - g.z)};
    out->moment_body_nm = (hp_vec3){4000 * (now->controls.roll - rates.x),
                                    4000 * (now->controls.pitch - rates.y),
                                    4000 * (now->controls.yaw - rates.z)};
    if (now->time_s >= AT) {
      misbehave();
      if (is("nan")) out->force_body_n.x = NAN;
      if (is("error")) return HP_FAILED;
    }
  }
  return HP_OK;
}

static hp_status never(const void *instance, const hp_batch *batch) { abort(); }

const hp_plugin *hardpoint_plugin(const hp_host *host) {
  // Past a short table's size lie entries that a host must not call.
  static struct {
    hp_aircraft_table known;
    void *newer[4];
  } table = {{.base = {.table_size = TABLE_SIZE, .create = create},
              .loads = loads,
              .tick = TABLE_SIZE < sizeof(hp_aircraft_table) ? never : 0}};
  static const hp_export exports[] = {{.interface = HP_AIRCRAFT, .id = "probe", .table = &table}};
  static const hp_plugin plugin = {sizeof plugin, ABI, LAYOUT, "1.0", exports, 1};
  if (AT < 0) misbehave();
#ifdef CALLS_ELSEWHERE
  if (!host) elsewhere();
#endif
  return &plugin;
}
