// A balloon to shoot at. Run `hardpoint dev .`, which puts one ahead of you, then change something
// and save: the balloons that are in the air run your new code. The command `create @ID@` makes more.
//
// The engine moves an object, finds what it meets and counts its hit points. The object says what it
// is like, pushes itself in `tick` and answers signals. It sees and changes the rest through `world()`.

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "hardpoint.h"

#define MASS_KG 300.0
#define RADIUS_M 12.0
#define GRAVITY_MPS2 9.81
#define MOST_NEIGHBOURS 8
// A signal of our own. Anything that does not know it ignores it.
#define STARTLED hp_tag("@ID@/startled")

// Each section of a body is [x, z of its centre, width, height]; x is forward and z is down.
static const char DESCRIPTION[] = HP_JSON({
  "title": "@ID@",
  "physics": "rigid", "group": "targets", "placeable": true,
  "mass_kg": MASS_KG, "radius_m": RADIUS_M, "drag_area_m2": 60,
  "hit_points": 4, "period_s": 0.1,
  "values": [
    {"input": {"name": "shyness-m", "default": 40, "help": "How far it climbs when another is hit"}},
    {"input": {"name": "rise-mps2", "help": "How hard it is trying to climb"}, "read_only": true}
  ],
  "shape": {"parts": [
    {"colour": [50, 110, 220], "solid": {"body": {"sections_m":
      [[14, 0, 0.5, 0.5], [12, 0, 7, 7], [5, 0, 12, 12], [-5, 0, 10, 10], [-15, 0, 0.5, 0.5]]}}},
    {"colour": [250, 220, 90], "mirror": true, "solid": {"wing":
      {"root_m": [-8, 0, 0], "tip_m": [-11, 6, -6], "chords_m": [7, 4], "thickness": 0.1}},
     "motion": {"value": "@ID@/rise-mps2", "pivot_m": [-8, 0, 0], "axis": [0, 1, 0], "turn_deg": -10}}
  ]}
});

// These count the description's values.
enum { SHYNESS_M, RISE_MPS2 };

// Each balloon's private state, which survives reloads and rewinds. Add fields only at the end.
typedef struct memory {
  double altitude_m;
} memory;

static const hp_slot *world_slot;

static const hp_world_service *world(void) { return world_slot->table; }

static hp_site site_of(const hp_thing *thing) {
  hp_vec3 at_m = thing->position_ecef_m;
  hp_site site = {0};
  world()->site(&(const double[3]){at_m.x, at_m.y, at_m.z}, &site);
  return site;
}

static hp_vec3 cross(hp_vec3 a, hp_vec3 b) {
  return (hp_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Turns a vector by the inverse of the thing's attitude.
static hp_vec3 to_body(const hp_thing *thing, hp_vec3 ecef) {
  const double *q = thing->body_to_ecef;
  hp_vec3 axis = {-q[0], -q[1], -q[2]}, once = cross(axis, ecef), twice = cross(axis, once);
  return (hp_vec3){ecef.x + 2 * (q[3] * once.x + twice.x), ecef.y + 2 * (q[3] * once.y + twice.y),
                   ecef.z + 2 * (q[3] * once.z + twice.z)};
}

// Each holds its altitude, until it has burst.
static hp_status tick(const void *instance, hp_subject *subjects, size_t count) {
  (void)instance;
  for (hp_subject *me = subjects; me < subjects + count; me++) {
    const memory *state = me->private_;
    hp_site site = site_of(&me->thing);
    me->values[RISE_MPS2] = fmin(fmax(0.1 * (state->altitude_m - site.altitude_m), -2), 2);
    double lift_n = MASS_KG * (GRAVITY_MPS2 + me->values[RISE_MPS2]) * ceil(me->thing.health);
    hp_vec3 down = to_body(&me->thing, site.down_ecef);
    me->burden.force_body_n = (hp_vec3){-lift_n * down.x, -lift_n * down.y, -lift_n * down.z};
  }
  return HP_OK;
}

static void send_signal(uint64_t to, uint32_t kind, double delay_s) {
  world()->signal(to, &(hp_signal){.kind = kind, .from = HP_NOBODY}, delay_s);
}

static void startle_neighbours(hp_vec3 at_m) {
  hp_thing others[MOST_NEIGHBOURS];
  size_t count = world()->nearby(&(const double[3]){at_m.x, at_m.y, at_m.z}, 500, HP_GROUP_TARGETS,
                                 others, MOST_NEIGHBOURS);
  for (size_t i = 0; i < count; i++) send_signal(others[i].handle, STARTLED, 0);
}

static void burst(const hp_thing *thing) {
  world()->report(hp_text("burst"), hp_text("@ID@ has burst"));
  // The stock `smoke`, if its plugin is there. Any type can be made by its id.
  hp_placing here = {.position_ecef_m = thing->position_ecef_m, .owner = HP_NOBODY};
  world()->spawn(hp_text("smoke"), &here);
  send_signal(thing->handle, HP_SIGNAL_REMOVE, 20);
}

static hp_status hear(const void *instance, hp_subject *me, const hp_signal *signal) {
  (void)instance;
  memory *state = me->private_;
  if (signal->kind == HP_SIGNAL_CREATED) {
    state->altitude_m = site_of(&me->thing).altitude_m;
  } else if (signal->kind == HP_SIGNAL_DAMAGE) {
    startle_neighbours(me->thing.position_ecef_m);
  } else if (signal->kind == STARTLED) {
    // Draw only on these bits, and never on rand(), so that a flight can be flown again.
    state->altitude_m += me->values[SHYNESS_M] * ((double)me->random / 0x1p64);
  } else if (signal->kind == HP_SIGNAL_DESTROYED) {
    burst(&me->thing);
  }
  return HP_OK;
}

// An instance would hold tables or other constants; this type needs none.
static hp_status create(const hp_source *source, const hp_sink *description, void **instance) {
  (void)source, (void)instance;
  description->write(description->context, hp_text(DESCRIPTION));
  return HP_OK;
}

static hp_status new_state(void *instance, void **state) {
  (void)instance;
  *state = calloc(1, sizeof(memory));
  return *state ? HP_OK : HP_FAILED;
}

static hp_status drop_state(void *instance, void *state) {
  (void)instance;
  free(state);
  return HP_OK;
}

static hp_status save(void *instance, void *state, const hp_sink *out) {
  (void)instance;
  out->write(out->context, (hp_bytes){state, sizeof(memory)});
  return HP_OK;
}

// The bytes may be from a version whose memory was shorter or longer.
static hp_status restore(void *instance, void *state, hp_bytes saved) {
  (void)instance;
  memcpy(state, saved.data, saved.length < sizeof(memory) ? saved.length : sizeof(memory));
  return HP_OK;
}

static const hp_object_table TABLE = {
    .base = {.table_size = sizeof(hp_object_table), .create = create, .new_state = new_state,
             .drop_state = drop_state, .save = save, .restore = restore},
    .tick = tick,
    .signal = hear,
};

// A host that lacks what `needs` names refuses the library, so `world()` is never null.
static const hp_export EXPORTS[] = {
    {.interface = HP_OBJECT, .id = "@ID@", .summary = "A balloon to shoot at", .needs = HP_WORLD,
     .table = &TABLE},
};

const hp_plugin *hardpoint_plugin(const hp_host *host) {
  world_slot = host->import(host->context, hp_text(HP_WORLD));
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
