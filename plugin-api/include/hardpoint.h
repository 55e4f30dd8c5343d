// The hardpoint plugin ABI. Generated from plugin-api/src/abi: do not edit.
//
// A struct that begins with its size only ever grows at its end, and each side reads no further
// than the size that the other gives. Every other struct is frozen. Nothing owned crosses: pointers
// are lent until the call returns, unless an entry says otherwise. Units are SI. Body axes are
// x forward, y right and z down.

#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct hp_vec3 {
  double x, y, z;
} hp_vec3;

// Changes only if the entry point itself does; each interface carries its own version.
#define HP_ABI_VERSION 1

// The pages `map` and `radar` are seen from this far over the ground, with north up: a metre there
// covers `focal_px` over this many pixels.
#define HP_MAP_HEIGHT_M 100000.0

// One `float`. Add 1, 2 or 3 for a vector of two, three or four.
#define HP_FORMAT_F32 0

// Four bytes, each from 0 to 1.
#define HP_FORMAT_UNORM8X4 4

// Four signed bytes, each from -1 to 1.
#define HP_FORMAT_SNORM8X4 5

// A fragment replaces what was there.
#define HP_BLEND_NONE 0

// It is laid over it, with premultiplied alpha.
#define HP_BLEND_OVER 1

// The colour there is multiplied by the alpha there, and the alpha is replaced. If the ground keeps
// its share of sky light in alpha, this draws shadows that do not darken where they overlap.
#define HP_BLEND_SHADE 2

// A fragment is dropped if its depth is less than that there: greater is nearer, and 0 is the sky.
#define HP_PIPELINE_TEST_DEPTH 1

// A fragment writes its depth.
#define HP_PIPELINE_WRITE_DEPTH 2

// Triangles that are seen clockwise are dropped.
#define HP_PIPELINE_CULL_BACK 4

// It draws to textures, and not to the viewport.
#define HP_PIPELINE_TO_TEXTURE 8

// The ground and the water, near to far. Only this layer's vertices are [`TerrainVertex`]es.
#define HP_LAYER_TERRAIN 0

// Pavement and markings, which lie on the terrain and on one another in order.
#define HP_LAYER_PAINT 1

// Aircraft and other objects.
#define HP_LAYER_OBJECT 2

// Buildings and trees.
#define HP_LAYER_SCENERY 3

// Clouds.
#define HP_LAYER_CLOUD 4

// Objects that are seen through: ghosts, and the discs of propellers.
#define HP_LAYER_TRANSLUCENT 5

// Lit by the sun and the sky.
#define HP_MATERIAL_MATT 0

// And shiny.
#define HP_MATERIAL_GLOSS 1

// A wall with windows.
#define HP_MATERIAL_WINDOWS 2

// It gives light.
#define HP_MATERIAL_GLOW 3

// Light passes through it.
#define HP_MATERIAL_CLOUD 4

// An address is text of the driver's choosing, up to this long, which stays the same for a peer
// through a reload. The empty one is the far end: a caller's server, or the other end of a line.
#define HP_MOST_ADDRESS_BYTES 63

// The handle of the player's aircraft.
#define HP_PLAYER 0

// A handle that nothing has. Every handle fits a value exactly, and none comes back once its
// object has gone.
#define HP_NOBODY 4294967295

// Meets aircraft, weapons, targets and scenery.
#define HP_GROUP_AIRCRAFT 1

// Meets aircraft, targets and scenery, but not its owner or its team, and is spent when it does.
#define HP_GROUP_WEAPONS 2

// Meets aircraft, weapons, targets and scenery.
#define HP_GROUP_TARGETS 4

// Meets aircraft, weapons and targets.
#define HP_GROUP_SCENERY 8

// Meets nothing but the ground.
#define HP_GROUP_EFFECTS 16

// It has run out of hit points, or crashed.
#define HP_THING_DESTROYED 1

// It stands on the ground.
#define HP_THING_ON_GROUND 2

// It is a player's aircraft.
#define HP_THING_HUMAN 4

// Another computer decides what becomes of it.
#define HP_THING_REMOTE 8

// It has been made, fitted to an aircraft, or its aircraft has been placed afresh.
#define HP_SIGNAL_CREATED 1

// It is harmed by `amount` hit points, which the engine has taken off before it hears.
#define HP_SIGNAL_DAMAGE 2

// It has run out of hit points, or crashed. `from` did it. It stays until it is removed.
#define HP_SIGNAL_DESTROYED 3

// It has met `from`, closing at `amount` m/s. A weapon is removed once it has heard.
#define HP_SIGNAL_CONTACT 4

// It has met the ground or a town's building, closing at `amount` m/s. A point is removed once it
// has heard.
#define HP_SIGNAL_GROUND 5

// Its time is up, and it is removed once it has heard. Anybody may send it, or set it as an alarm.
#define HP_SIGNAL_REMOVE 6

// Its aircraft has become another, or has other code.
#define HP_SIGNAL_AIRCRAFT_CHANGED 7

// It is mended by `amount` hit points, unless it has been destroyed.
#define HP_SIGNAL_REPAIR 8

// For the log only.
#define HP_LOG_INFO 0

// Shown to the player too.
#define HP_LOG_WARNING 1

// Heard the same in every view, as through a headset.
#define SOUND_IN_HEADSET 0

// Comes from the player's aircraft: from outside it fades with distance and shifts in pitch.
#define SOUND_AT_AIRCRAFT 1

// The outcome of a call. Call `fail` of the core service first, to say why one failed.
typedef uint32_t hp_status;

// Borrowed bytes, or UTF-8 text, with no terminator.
typedef struct hp_bytes {
  // May be null when `length` is 0.
  const uint8_t *data;
  // In bytes.
  size_t length;
} hp_bytes;

// One file of a data folder.
typedef struct hp_file {
  // Its path within the folder, with `/` between the parts.
  struct hp_bytes name;
  // All of it.
  struct hp_bytes content;
} hp_file;

// What to create. The host reads the files, so a recovery or a replay sees the same bytes.
typedef struct hp_source {
  // Bytes that the host filled in.
  uint32_t size;
  // The export's id, or the data folder's name.
  struct hp_bytes id;
  // The data folder's path, for messages only. Empty when there is none.
  struct hp_bytes folder;
  // The folder's files, sorted by name.
  const struct hp_file *files;
  // How many.
  size_t file_count;
} hp_source;

// Somewhere to write bytes. The receiver copies them and joins successive writes.
typedef struct hp_sink {
  // Pass it back to `write`.
  void *context;
  // Thread: the one that was given the sink, until that call returns.
  void (*write)(void *context, struct hp_bytes bytes);
} hp_sink;

// How the table of every plugin kind begins.
//
// An *instance* is code and constants, made afresh at each reload. A *state* is the private data
// of one thing that the instance drives, and survives a reload as bytes. Only `create` is required.
// Thread: the host's main one, with no other call to the instance under way.
typedef struct hp_base {
  // Bytes that the plugin filled in, of the whole table that this begins.
  uint32_t table_size;
  // Makes an instance and writes its description as JSON.
  // Failure: the instance in use, if there is one, carries on.
  hp_status (*create)(const struct hp_source *source,
                      const struct hp_sink *description,
                      void **instance);
  // Frees an instance, after all its states.
  hp_status (*destroy)(void *instance);
  // Makes a fresh state. Without this entry, every state pointer is null.
  hp_status (*new_state)(void *instance, void **state);
  // Frees a state.
  hp_status (*drop_state)(void *instance, void *state);
  // Writes a state as bytes, and leaves it unchanged.
  hp_status (*save)(void *instance, void *state, const struct hp_sink *out);
  // Fills a fresh state from bytes that any version of this plugin saved.
  hp_status (*restore)(void *instance, void *state, struct hp_bytes saved);
  // Carries out a command that the description lists; `line` is its name and arguments.
  // Failure: `FAILED` only refuses the command.
  hp_status (*command)(void *instance, void *state, struct hp_bytes line);
} hp_base;

// The controls that every aircraft has, trim included.
typedef struct hp_controls {
  // -1 to 1; positive is nose up.
  double pitch;
  // -1 to 1; positive is right wing down.
  double roll;
  // -1 to 1; positive is nose right.
  double yaw;
  // 0 to 1, afterburner included.
  double throttle;
  // 0 to 1.
  double flaps;
  // 0 is up, 1 is down.
  double gear;
  // 0 to 1, on both sides.
  double brakes;
  // 0 to 1.
  double brake_left;
  // 0 to 1.
  double brake_right;
  // 0 to 1.
  double speed_brake;
} hp_controls;

// How one aircraft moves at one instant, and the air around its centre of mass. Within a tick, the
// air and gravity are those of the tick's middle.
typedef struct hp_flight {
  // Simulated time.
  double time_s;
  // Velocity through the air.
  hp_vec3 airspeed_body_mps;
  // Roll, pitch and yaw rates relative to the air.
  hp_vec3 rates_body_radps;
  // Velocity over the ground.
  hp_vec3 velocity_body_mps;
  // The acceleration of free fall over the rotating Earth.
  hp_vec3 gravity_body_mps2;
  // The unit vector toward north.
  hp_vec3 north_body;
  // The unit vector straight down.
  hp_vec3 down_body;
  // The same in Earth-centred axes, which gives the latitude and the longitude.
  hp_vec3 down_ecef;
  // The length of `airspeed_body_mps`.
  double true_speed_mps;
  // Angle of attack, -pi to pi; 0 at rest.
  double alpha_rad;
  // Sideslip, positive with the wind from the right; 0 at rest.
  double beta_rad;
  // True airspeed over the speed of sound.
  double mach;
  // Half the density times the square of the true airspeed.
  double dynamic_pressure_pa;
  // Of the air.
  double density_kgm3;
  // Of the air.
  double temperature_k;
  // Static pressure.
  double pressure_pa;
  // Above sea level.
  double altitude_m;
  // Above the ground.
  double height_m;
  // 1 if anything touched the ground in the last tick, or else 0.
  double on_ground;
  // From 1 down to 0.
  double health;
  // Fuel on board. The engine adds its mass.
  double fuel_kg;
  // Payload and stores. The engine adds their mass.
  double carried_kg;
  // What the pilot asks for.
  struct hp_controls controls;
} hp_flight;

// Mass properties.
typedef struct hp_mass {
  // Above zero.
  double mass_kg;
  // The centre of mass, from the datum.
  hp_vec3 centre_m;
  // Ixx, Iyy and Izz about the centre of mass.
  hp_vec3 moments_kgm2;
  // Ixy, Iyz and Izx as integrals: the tensor's off-diagonal terms are their negatives.
  hp_vec3 products_kgm2;
} hp_mass;

// What pushes one aircraft. The host fills it in first, with no force, the described mass and the
// pilot's gear, flaps, rudder and brakes, so an aircraft writes only what it models.
typedef struct hp_loads {
  // All but weight and the ground's push.
  hp_vec3 force_body_n;
  // About the datum. The engine moves it to the centre of mass.
  hp_vec3 moment_body_nm;
  // Without fuel, payload and stores.
  struct hp_mass mass;
  // Where the fuel's mass is now.
  hp_vec3 fuel_at_m;
  // Positive when burning.
  double fuel_flow_kgps;
  // 0 to 1. Contacts that retract carry weight only when it is 1.
  double gear_extension;
  // 0 to 1, to show.
  double flap_extension;
  // -1 to 1, of each steered contact's angle; positive turns right.
  double steering;
  // 0 to 1.
  double brake_left;
  // 0 to 1.
  double brake_right;
  // 0 in normal flight, above 0 while the horn should sound, 1 once the wing has stalled.
  double stall_warning;
  // To show and hear: 0 is off, 1 is full dry power, 2 is full afterburner.
  double engine_power;
  // To show and hear.
  double engine_rpm;
} hp_loads;

// Several aircraft of one instance. Each array has a row for each aircraft.
typedef struct hp_batch {
  // Bytes that the host filled in.
  uint32_t size;
  // How many aircraft.
  size_t count;
  // The length of a row of `states` and of `rates`.
  size_t state_count;
  // The length of a row of `inputs`.
  size_t input_count;
  // How each one moves.
  const struct hp_flight *flights;
  // What `new_state` made for each one. Only `tick` may change what they point to.
  void *const *privates;
  // The described inputs in order, then a column for each readout given to `set_overridden`.
  const double *inputs;
  // The described states in order. Only `tick` may change them.
  double *states;
  // Out: each state's rate of change. It starts at zero.
  double *rates;
  // Out.
  struct hp_loads *loads;
} hp_batch;

// `hardpoint.aircraft/1`. Only `base.create` and `loads` are required.
typedef struct hp_aircraft_table {
  // There is one state for each aircraft that flies.
  struct hp_base base;
  // Writes `loads` and `rates`, as a pure function of the batch: the engine also calls it at
  // instants that never happen, to integrate, trim and linearise.
  // Thread: any, and several at once with different aircraft.
  // Failure: a number that is not finite counts as one.
  hp_status (*loads)(const void *instance, const struct hp_batch *batch);
  // Makes discrete changes to states and private state, at the start of each tick.
  // Thread: as for `loads`.
  hp_status (*tick)(const void *instance, const struct hp_batch *batch);
  // Writes each described readout of a batch of one to `out`, and changes nothing.
  // Thread: as for `loads`.
  hp_status (*readouts)(const void *instance,
                        const struct hp_batch *batch,
                        double *out,
                        size_t count);
  // From now on these readouts, by index, each have a further column in `inputs`. It holds the
  // number to use in the readout's place, or NaN for an aircraft that leaves the readout alone.
  // Thread: as for `base`.
  hp_status (*set_overridden)(void *instance, const uint32_t *readouts, size_t count);
  // Runs the check cases that data files carry, and writes a JSON array of
  // `{"name", "passed", "detail"}`. It needs no instance.
  // Thread: any. Failure: the files could not be read.
  hp_status (*check)(const struct hp_source *source, const struct hp_sink *out);
} hp_aircraft_table;

// What an object does to its own motion, or a fitting to its aircraft's. It holds until changed.
typedef struct hp_burden {
  // At the centre of mass. A point's x axis lies along its velocity, and its y axis is level.
  hp_vec3 force_body_n;
  // It turns only rigid bodies and aircraft.
  hp_vec3 moment_body_nm;
  // Added to its mass.
  double mass_kg;
  // Added to its drag coefficient times its area.
  double drag_area_m2;
} hp_burden;

// Straight flight to trim for: in still, standard air far from the ground, as loaded at the start.
typedef struct hp_condition {
  // Through the air.
  double true_speed_mps;
  // Above sea level.
  double altitude_m;
  // Short of power for this, it is trimmed at full power, and sinks as it must.
  double climb_mps;
  // 0 to 1.
  double flaps;
  // 0 is up, 1 is down.
  double gear;
} hp_condition;

// Logging, values and commands: `hardpoint.core/1`. `context` is the host table's.
//
// Values are there for displays, graphics drivers, objects, pilots and what they import, on the
// thread that the host called them on. An aircraft reads NaN: all that it may depend on is in its batch.
typedef struct hp_core_service {
  // Bytes that the host filled in.
  uint32_t size;
  // Adds a line to the plugin's log. Thread: any.
  void (*log)(const void *context, uint32_t level, struct hp_bytes text);
  // Says why the call under way is about to fail. Thread: any.
  void (*fail)(const void *context, struct hp_bytes text);
  // The index of a value's name, which need not exist yet. Thread: any. Lifetime: the process's.
  uint32_t (*find_value)(struct hp_bytes name);
  // A value of an object, where 0 is the player's aircraft. NaN when there is no such value now.
  double (*get_value)(uint32_t index, uint64_t object);
  // Queues a command for the start of the next tick. Commands that write files are refused,
  // and so are all from objects and pilots, which have the world service.
  // Thread: as for values. Failure: nothing is queued.
  hp_status (*command)(const void *context, struct hp_bytes line);
} hp_core_service;

// The camera behind a display, and the aircraft's pose in the very frame that is being drawn.
typedef struct hp_view {
  // Of the viewport.
  double width_px;
  // Of the viewport.
  double height_px;
  // A direction at angle a from the camera's axis lies this times tan(a) from the centre.
  double focal_px;
  // The camera's axis.
  hp_vec3 forward_body;
  // The way that the picture's right lies.
  hp_vec3 right_body;
  // The unit vector toward north.
  hp_vec3 north_body;
  // The unit vector straight down.
  hp_vec3 down_body;
  // Velocity over the ground.
  hp_vec3 velocity_body_mps;
  // Simulated time.
  double time_s;
} hp_view;

// A line. Pixels count from the viewport's top left corner; colours are sRGB with straight alpha.
typedef struct hp_stroke {
  // One end.
  float from_px[2];
  // The other.
  float to_px[2];
  // Across the line.
  float width_px;
  // Red, green, blue and alpha.
  uint8_t colour[4];
} hp_stroke;

// A triangle, drawn under all the strokes.
typedef struct hp_fill {
  // In either winding.
  float corners_px[3][2];
  // At each corner.
  uint8_t colours[3][4];
} hp_fill;

// One viewport to draw in.
typedef struct hp_page {
  // Bytes that the host filled in.
  uint32_t size;
  // One of the pages that the description lists.
  struct hp_bytes name;
  // How the world is seen there.
  const struct hp_view *view;
  // Pass it back to `draw`.
  void *context;
  // Adds to the picture. Thread: the one that was given the page, until that call returns.
  // Lifetime: the host copies both arrays.
  void (*draw)(void *context,
               const struct hp_stroke *strokes,
               size_t stroke_count,
               const struct hp_fill *fills,
               size_t fill_count);
} hp_page;

// `hardpoint.display/1`.
typedef struct hp_display_table {
  // An instance has one state.
  struct hp_base base;
  // Draws one page of one frame. Thread: as for `base`, with the core, land, trim and world
  // services open. Lifetime: the page is lent until this returns.
  hp_status (*draw)(void *instance, void *state, const struct hp_page *page);
} hp_display_table;

// Some triangles. A handle that the pipeline has no use for is 0.
typedef struct hp_draw {
  // How to draw.
  uint64_t pipeline;
  // A buffer.
  uint64_t uniforms;
  // A texture to sample.
  uint64_t texture;
  // A buffer.
  uint64_t vertices;
  // A buffer of `uint32_t`, or 0 to take the vertices in order.
  uint64_t indices;
  // A buffer.
  uint64_t instances;
  // The first index, or vertex.
  uint32_t first;
  // How many of those.
  uint32_t count;
  // In `instances`.
  uint32_t first_instance;
  // At least 1.
  uint32_t instance_count;
} hp_draw;

// One thing that a library offers. Its strings end in a NUL and last as long as the process.
typedef struct hp_export {
  // A name and a version, such as `hardpoint.aircraft/1`. The `hardpoint.` names are the host's.
  const char *interface;
  // What users type: letters, digits, `-`, `_` and `.`.
  const char *id;
  // One line for menus, or null.
  const char *summary;
  // Null, unless this export reads folders of data instead of being one thing. Then the folders
  // it takes, separated by spaces: `.dml` (by extension), `model=handbook` (by the `model` key of
  // `aircraft.toml`), `model=` (an `aircraft.toml` with no such key). It is given the files with an
  // accepted extension, TOML and glTF files, and those of any extension that it lists as `+.csv`.
  const char *accepts;
  // Interfaces that it cannot work without, separated by spaces, or null.
  const char *needs;
  // The interface's table, which begins with its size as a `uint32_t`.
  const void *table;
} hp_export;

// What a pilot would look up in an aircraft's handbook. Speeds are calibrated.
typedef struct hp_figures {
  // The same for all aircraft of one version of one model whose inputs are the same. Those have
  // the same figures and the same steady flight, so answers can be remembered under it.
  uint64_t key;
  // With the fuel and payload that it starts with.
  double mass_kg;
  // With flaps up; 0 if it has no stall.
  double stall_mps;
  // 0 if it hovers.
  double cruise_mps;
  // The red line.
  double never_exceed_mps;
  // It takes damage beyond this; infinite if it takes any load.
  double load_limit_g;
  // The throttle setting of full dry power; 0 if it has no engine.
  double dry_throttle;
  // 1 if it has flaps, or else 0.
  double flaps;
  // 1 if its gear folds away, or else 0.
  double retracts;
  // Of its centre of mass, as it stands on its gear.
  double stance_height_m;
  // As it stands on its gear.
  double stance_pitch_rad;
  // With its wheels on the ground, any more pitch strikes the tail or is a crash.
  double tail_strike_rad;
} hp_figures;

// A shader and its state. It draws triangles, and may use `@group(0)`: `@binding(0)` is a uniform
// buffer, 1 a `texture_2d<f32>` and 2 a linear, repeating sampler.
typedef struct hp_pipeline_spec {
  // Bytes that the plugin filled in.
  uint32_t size;
  // WGSL. Its colours go to the screen as they are, so they are sRGB; alpha is never shown.
  struct hp_bytes shader;
  // The name of the vertex function.
  struct hp_bytes vertex_entry;
  // The name of the fragment function.
  struct hp_bytes fragment_entry;
  // The `FORMAT_` of each field of a vertex, with no padding, from `@location(0)`.
  const uint32_t *vertex_formats;
  // How many: 8 at most.
  size_t vertex_format_count;
  // The same for an instance, from `@location(8)`.
  const uint32_t *instance_formats;
  // How many: 8 at most.
  size_t instance_format_count;
  // A `BLEND_`.
  uint32_t blend;
  // `PIPELINE_` flags.
  uint32_t flags;
} hp_pipeline_spec;

// `hardpoint.gpu/1`.
//
// Thread: the host's main one, within a call to a graphics driver. Lifetime: a handle lasts until it
// is destroyed or its driver is retired, and is never used again. Failure: a handle is 0, a status
// is `FAILED`, and `last_error` says why.
typedef struct hp_gpu_service {
  // Bytes that the host filled in.
  uint32_t size;
  // An empty buffer, for vertices, indices or uniforms.
  uint64_t (*create_buffer)(void);
  // Replaces what a buffer holds, for later passes, with a multiple of four bytes.
  hp_status (*write_buffer)(uint64_t buffer, struct hp_bytes content);
  // A texture of red, green, blue and alpha bytes, to sample or to draw to.
  uint64_t (*create_texture)(uint32_t width, uint32_t height);
  // Replaces all of a texture, from its top row down.
  hp_status (*write_texture)(uint64_t texture, struct hp_bytes content);
  // Compiles a shader.
  uint64_t (*create_pipeline)(const struct hp_pipeline_spec *spec);
  // Draws in order to a texture, which is cleared first, or with 0 to the viewport of the scene
  // under way. Each pass starts with a depth of 0 everywhere.
  hp_status (*submit_pass)(uint64_t target, const struct hp_draw *draws, size_t draw_count);
  // Frees a handle of the driver's own. A stale one is ignored.
  void (*destroy)(uint64_t handle);
  // Why the last call that failed did. Lifetime: until the next call to this service.
  struct hp_bytes (*last_error)(void);
} hp_gpu_service;

// The camera and the weather, laid out to be used as a WGSL uniform.
typedef struct hp_outlook {
  // The way that the picture's right lies.
  float right[3];
  // Of the viewport.
  float width_px;
  // The way that its bottom lies.
  float down[3];
  // Of the viewport.
  float height_px;
  // The camera's axis.
  float forward[3];
  // A direction at angle a from the axis lies this times tan(a) from the centre.
  float focal_px;
  // A unit vector toward the sun.
  float sun[3];
  // Of the eye, above sea level.
  float altitude_m;
  // The unit vector about which the stars turn.
  float pole[3];
  // Of the eye, above the ground.
  float height_m;
  // How far one sees at sea level.
  float visibility_m;
  // The share of the sky that is cloud.
  float clouds;
  // Simulated time, which starts again each hour.
  float time_s;
  // 0 where every fragment is dear, as with no GPU; otherwise 1.
  float detail;
} hp_outlook;

// A line in the world, hidden by what is in front of it.
typedef struct hp_line {
  // One end.
  float from_m[3];
  // The other.
  float to_m[3];
  // Across the line.
  float width_px;
  // Red, green, blue and alpha.
  uint8_t colour[4];
} hp_line;

// Where a mesh is, in a form to use as instance data.
typedef struct hp_placement {
  // Each dotted with a point of the mesh and 1 gives its north, east or down.
  float rows[3][4];
  // For shadows. A vertex's height over the ground is its `height_m`, plus this dotted with its
  // place and 1.
  float ground[4];
  // Multiplies the mesh's colours, and gives them their alpha.
  uint8_t tint[4];
} hp_placement;

// One mesh in one place.
typedef struct hp_instance {
  // A buffer of the GPU service, which the host owns.
  uint64_t vertices;
  // Likewise: triangles, anticlockwise from outside.
  uint64_t indices;
  // Three for each triangle.
  uint32_t index_count;
  // A `LAYER_`. Instances are sorted by it.
  uint32_t layer;
  // An object's creases and outline, in the mesh's axes.
  const struct hp_line *edges;
  // How many.
  size_t edge_count;
  // Where it is.
  struct hp_placement placement;
  // 1 if its shadow is worth drawing, or 0.
  uint32_t shadow;
} hp_instance;

// A soft ball: a lamp, or a puff of smoke.
typedef struct hp_sprite {
  // Its centre.
  float at_m[3];
  // A lamp is seen however small this looks.
  float radius_m;
  // Red, green, blue and alpha.
  uint8_t colour[4];
} hp_sprite;

// All that one viewport shows. The driver covers the whole of it.
typedef struct hp_scene {
  // Bytes that the host filled in.
  uint32_t size;
  // 1 if it looks at the world, or 0 if it holds only a display, on a dark ground.
  uint32_t outdoors;
  // The camera and the weather.
  const struct hp_outlook *outlook;
  // Terrain and all that stands or flies.
  const struct hp_instance *instances;
  // How many.
  size_t instance_count;
  // Lights.
  const struct hp_sprite *lamps;
  // How many.
  size_t lamp_count;
  // Smoke, far to near.
  const struct hp_sprite *puffs;
  // How many.
  size_t puff_count;
  // Arrows, tracks and the like.
  const struct hp_line *lines;
  // How many.
  size_t line_count;
  // From displays, over the world.
  const struct hp_fill *fills;
  // How many.
  size_t fill_count;
  // From displays, over the fills.
  const struct hp_stroke *strokes;
  // How many.
  size_t stroke_count;
} hp_scene;

// `hardpoint.graphics/1`.
typedef struct hp_graphics_table {
  // An instance has one state. The GPU service is ready by `create`: make pipelines there, so
  // that a broken shader leaves the old driver drawing.
  struct hp_base base;
  // Draws one viewport of one frame. Thread: as for `base`, with the GPU service open.
  // Lifetime: the scene, its lists and its buffers are lent until this returns.
  hp_status (*draw)(void *instance, void *state, const struct hp_scene *scene);
} hp_graphics_table;

// Where an import's current table is. The host owns it, and patches it between ticks.
typedef struct hp_slot {
  // Null while nobody exports the name. Read it again, atomically, for each call.
  const void *table;
} hp_slot;

// What the host gives a library. Lifetime: the process's.
typedef struct hp_host {
  // Bytes that the host filled in.
  uint32_t size;
  // The host's `ABI_VERSION`.
  uint32_t abi_version;
  // Identifies this library to the host. Pass it to each service that asks for it.
  const void *context;
  // The slot of an interface such as `hardpoint.core/1`, whether the host or a plugin exports it.
  // Thread: any. Lifetime: the slot lasts as long as the process. Never null.
  const struct hp_slot *(*import)(const void *context, struct hp_bytes interface);
} hp_host;

// Where a driver puts what has arrived.
typedef struct hp_inbox {
  // Bytes that the host filled in.
  uint32_t size;
  // Take in no more datagrams than this, good or bad, so that a flood cannot hold up the game.
  uint32_t most;
  // Pass it back to `deliver`.
  void *context;
  // Gives the host one datagram. Thread: the one that was given the inbox, until that call
  // returns. Lifetime: the host copies both.
  void (*deliver)(void *context, struct hp_bytes from, struct hp_bytes datagram);
} hp_inbox;

// The ground at one place.
typedef struct hp_terrain {
  // Of the land or the water, above sea level. NaN in a flight that has no ground.
  double elevation_m;
  // 1 on the sea or a lake, or else 0.
  double water;
} hp_terrain;

// One direction of a runway. Places are Earth-centred and Earth-fixed.
typedef struct hp_runway {
  // The airfield's ident, in UTF-8 padded with NULs.
  uint8_t airfield[16];
  // Such as `09L`, likewise.
  uint8_t name[8];
  // Where it begins.
  hp_vec3 threshold_ecef_m;
  // Where the glide path meets it.
  hp_vec3 glide_path_ecef_m;
  // The localizer, on the centre line past the far end.
  hp_vec3 localizer_ecef_m;
  // The slope of the glide path.
  double glide_path_rad;
  // From the threshold to the far end.
  double length_m;
  // From edge to edge.
  double width_m;
} hp_runway;

// `hardpoint.land/1`. Thread: as for values; on any other, there is no ground and no runway.
typedef struct hp_land_service {
  // Bytes that the host filled in.
  uint32_t size;
  // The ground at a place. It takes about a microsecond, so a map should remember its answers.
  struct hp_terrain (*terrain)(double latitude_deg, double longitude_deg);
  // Writes the runways nearest to a place, by airfield and nearest first, and says how many.
  // Lifetime: `out` has room for `capacity`, and is lent until this returns.
  size_t (*runways)(double latitude_deg,
                    double longitude_deg,
                    struct hp_runway *out,
                    size_t capacity);
} hp_land_service;

// What a port is like now. The host gives it zeroed.
// Lifetime: its bytes are lent until the next call about that port.
typedef struct hp_link_state {
  // Bytes that the host has room for.
  uint32_t size;
  // The largest datagram that it carries.
  uint32_t datagram_bytes;
  // What framing adds to each datagram.
  uint32_t overhead_bytes;
  // The rate that the host must keep to, framing included; 0 for no limit.
  double bytes_per_s;
  // How many damaged or oversized datagrams it has dropped since it was opened.
  uint64_t corrupt;
  // The options with all that was left open filled in, such as port 0; empty if they are the same.
  struct hp_bytes bound;
  // Text from which `open` can make the very same port again.
  struct hp_bytes resume;
  // Why it carries nothing for now; empty while it works.
  struct hp_bytes trouble;
} hp_link_state;

// A port that the player has asked for.
typedef struct hp_opening {
  // Bytes that the host filled in.
  uint32_t size;
  // 1 to wait for whoever calls; 0 to call the one server that the options name.
  uint32_t listens;
  // What follows the driver's id and a colon in `--port`.
  struct hp_bytes options;
  // Empty at first. After a reload or a crash, the last `resume` that any version gave.
  struct hp_bytes resume;
} hp_opening;

// `hardpoint.net/1`. No entry may wait for a device or a network.
// Thread: as for `base`.
typedef struct hp_net_table {
  // Each port has an instance, and no states. `create` must open nothing.
  struct hp_base base;
  // Opens a port. Failure: `FAILED` only refuses it, and the player reads why.
  hp_status (*open)(void *instance, const struct hp_opening *opening, void **port);
  // Frees a port and its device. It is called after a fault too, so that another version can open it.
  hp_status (*close)(void *port);
  // Says what the link is like. It is called after `open` and after each `receive`.
  hp_status (*describe)(void *port, struct hp_link_state *link);
  // Sends one datagram, whole or not at all. Failure: `FAILED` only says that it was dropped.
  hp_status (*send)(void *port, struct hp_bytes to, struct hp_bytes datagram);
  // Delivers what has arrived. It is called about once a tick.
  hp_status (*receive)(void *port, const struct hp_inbox *inbox);
} hp_net_table;

// One step of a synthesised sound.
typedef struct hp_note {
  // The pitch at its start.
  float from_hz;
  // The pitch that it slides to.
  float to_hz;
  // How long it lasts.
  float length_s;
  // From 0, a rest, to 1.
  float loudness;
  // From 0, a tone, to 1, noise that lies mostly below the pitch.
  float noise;
  // From 0, steady, to 1, dying away over its length.
  float decay;
} hp_note;

// An aircraft or an object as anybody may see it. Places are Earth-centred and Earth-fixed.
typedef struct hp_thing {
  // Its own.
  uint64_t handle;
  // Whoever is credited with what it does, or `NOBODY`. An aircraft owns itself.
  uint64_t owner;
  // Of its centre.
  hp_vec3 position_ecef_m;
  // Relative to the Earth.
  hp_vec3 velocity_ecef_mps;
  // Over the last tick, gravity included.
  hp_vec3 acceleration_ecef_mps2;
  // The unit quaternion x, y, z, w that takes body axes to the Earth's.
  double body_to_ecef[4];
  // Roll, pitch and yaw rates.
  hp_vec3 rates_body_radps;
  // Two things meet within three quarters of the sum of their radii.
  double radius_m;
  // All of it.
  double mass_kg;
  // When it is whole; 0 if nothing harms it.
  double hit_points;
  // From 1 down to 0.
  double health;
  // Since it was made.
  double age_s;
  // The 32-bit FNV-1a hash of its type's id, or of its aircraft's.
  uint32_t kind;
  // One of the `GROUP_` constants.
  uint32_t group;
  // Equal teams are friends, but 0 is nobody's friend.
  uint32_t team;
  // `THING_` constants.
  uint32_t flags;
} hp_thing;

// One object while its plugin is called.
typedef struct hp_subject {
  // Itself, of which it may change the position, velocity, attitude and rates; or, for a fitting
  // or a pilot, its aircraft, which it may not change.
  struct hp_thing thing;
  // In and out. A pilot's is ignored.
  struct hp_burden burden;
  // Since its last tick.
  double step_s;
  // In and out: how long until its next tick. A signal, a command or a set value cuts that short.
  double wait_s;
  // Random bits that depend only on the seed, the object and the call.
  uint64_t random;
  // What `new_state` made for it.
  void *private_;
  // In and out: its described values, in order.
  double *values;
  // How many.
  size_t value_count;
  // For a fitting or a pilot, how its aircraft flies; or else null. A pilot changes the controls.
  struct hp_flight *flight;
} hp_subject;

// A message to a thing, which may ignore it. One to an aircraft goes to its fittings and its pilot.
typedef struct hp_signal {
  // A `SIGNAL_` constant, or the 32-bit FNV-1a hash of a name of the sender's choosing.
  uint32_t kind;
  // The 32-bit FNV-1a hash of the id of the type that caused it, or 0.
  uint32_t cause;
  // Who it is from, or `NOBODY`. For damage, whoever is credited with it.
  uint64_t from;
  // What it means depends on the kind.
  double amount;
  // Where it happened.
  hp_vec3 at_ecef_m;
} hp_signal;

// `hardpoint.object/1` and `hardpoint.pilot/1`. Only `base.create` is required.
//
// Thread: the host's main one, with the core, land, trim and world services open. What they show is
// the world as it was before the call. Lifetime: the subjects are copies, lent until the call
// returns. Failure: a number in them that is not finite counts as one.
typedef struct hp_object_table {
  // There is one state for each object. Its `command` entry is not used.
  struct hp_base base;
  // Lets those whose wait is over act, before anything moves in a tick.
  hp_status (*tick)(const void *instance, struct hp_subject *subjects, size_t count);
  // Gives one of them a signal.
  hp_status (*signal)(const void *instance,
                      struct hp_subject *subject,
                      const struct hp_signal *signal);
  // Gives one of them a command that the description lists; `line` is its name and arguments.
  // Failure: `FAILED` only refuses the command.
  hp_status (*command)(const void *instance, struct hp_subject *subject, struct hp_bytes line);
} hp_object_table;

// Where a thing begins. An aircraft takes only its place, heading and speed from this: it is parked
// if it is within 10 m of the ground, and otherwise trimmed, at its cruising speed if it has none.
typedef struct hp_placing {
  // Of its centre. An object that keeps to the ground is put on it.
  hp_vec3 position_ecef_m;
  // Relative to the Earth.
  hp_vec3 velocity_ecef_mps;
  // As in `Thing`. All zeros is along the velocity with its wings level, or else facing north.
  double body_to_ecef[4];
  // Whoever is credited with what it does, or `NOBODY`.
  uint64_t owner;
  // Equal teams are friends, but 0 is nobody's friend.
  uint32_t team;
  // `THING_HUMAN` and `THING_REMOTE`, which only the host may give. What a remote thing owns is
  // remote too.
  uint32_t flags;
} hp_placing;

// What a library's one symbol, `hardpoint_plugin`, returns. Lifetime: the process's.
typedef struct hp_plugin {
  // Bytes that the plugin filled in.
  uint32_t size;
  // The `ABI_VERSION` that it was built with.
  uint32_t abi_version;
  // The layout text that it was built with: `HP_LAYOUT` in C.
  const char *layout;
  // The plugin's own version, for people.
  const char *version;
  // What it offers.
  const struct hp_export *exports;
  // How many.
  size_t export_count;
} hp_plugin;

// The horizon and the ground at a place.
typedef struct hp_site {
  // A unit vector.
  hp_vec3 north_ecef;
  // A unit vector.
  hp_vec3 down_ecef;
  // Geodetic.
  double latitude_deg;
  // Positive east.
  double longitude_deg;
  // Of the place, above sea level.
  double altitude_m;
  // Of the place, above the ground or the water. Infinite in a flight that has no ground.
  double height_m;
  // 1 over a runway, taxiway or apron, or else 0.
  double paved;
  // 1 over the sea or a lake, or else 0.
  double water;
} hp_site;

// Plays sounds: `hardpoint.sound/1`. It is absent when there is no window. `context` is the host
// table's, and `place` is one of the `SOUND_` constants.
//
// Thread: any. Lifetime: the host copies the array. Failure: nothing plays, because the sound is
// empty, over a minute long or not finite, or too many are waiting.
typedef struct hp_sound_service {
  // Bytes that the host filled in.
  uint32_t size;
  // Plays notes one after another.
  hp_status (*play_notes)(const void *context,
                          const struct hp_note *notes,
                          size_t count,
                          uint32_t place);
  // Plays one channel of samples from -1 to 1.
  hp_status (*play_samples)(const void *context,
                            const float *samples,
                            size_t count,
                            float rate_hz,
                            uint32_t place);
} hp_sound_service;

// Steady flight, and dx/dt = A x + B u for small changes from it.
//
// x is the airspeed u, v, w and the rates p, q, r in body axes, then roll and pitch. u is the pitch,
// roll, yaw and throttle controls. The aircraft's own states, such as actuators, control laws and
// spools, are folded in as they answer within about a second, and leave only `lags_s`.
typedef struct hp_steady {
  // Where they rest.
  struct hp_controls controls;
  // Angle of attack.
  double alpha_rad;
  // As it was trimmed.
  double climb_mps;
  // By rows.
  double a[8][8];
  // By rows.
  double b[8][4];
  // For each control, the time constant with which it accelerates q, p, r and u respectively.
  double lags_s[4];
} hp_steady;

// A corner of the terrain.
typedef struct hp_terrain_vertex {
  // In the mesh's axes.
  float at_m[3];
  // Smoothed, in the mesh's axes; and how far the land bulges here, or below 0 is hollow.
  int8_t normal[4];
  // Forest, farm and town, each there where it is positive; and how mountainous it is.
  int8_t cover[4];
  // Its elevation, or under water minus the depth.
  float shore_m;
  // Its place on the ground's grid, in cells of about 24 m. Patterns must repeat every 4,096.
  float cell[2];
} hp_terrain_vertex;

// `hardpoint.trim/1`. Thread: as for values. It works on a copy, so it never disturbs a flight, and
// its answers depend only on the aircraft's key and the condition.
typedef struct hp_trim_service {
  // Bytes that the host filled in.
  uint32_t size;
  // Gives an aircraft's key alone, quickly; or 0 if the handle is not an aircraft's.
  uint64_t (*key)(uint64_t handle);
  // Writes an aircraft's figures. It takes microseconds. Failure: the handle is not an aircraft's.
  hp_status (*figures)(uint64_t handle, struct hp_figures *out);
  // Trims an aircraft and linearises it. It takes up to a few milliseconds.
  // Failure: the handle is not an aircraft's, or there is no such steady flight.
  hp_status (*steady)(uint64_t handle, const struct hp_condition *condition, struct hp_steady *out);
} hp_trim_service;

// A corner of any other mesh. Faces share none.
typedef struct hp_vertex {
  // In the mesh's axes.
  float at_m[3];
  // In the mesh's axes; the last is 0.
  int8_t normal[4];
  // Red, green, blue and a `MATERIAL_`.
  uint8_t colour[4];
  // Each runs across the face, and is 0 along one edge of its outline.
  uint8_t outline[4];
  // Over the ground, for scenery; see [`Placement::ground`].
  float height_m;
  // On a wall, counts windows along and up.
  float pattern[2];
} hp_vertex;

// `hardpoint.world/1`. Thread: as for values; on any other, the world is empty.
//
// Changes wait until the call under way has returned, and are then made in order. One to a thing
// that has gone does nothing. A display may make none, and a pilot may only `set` controls,
// `order` its aircraft and `report`. Failure: nothing changes.
typedef struct hp_world_service {
  // Bytes that the host filled in.
  uint32_t size;
  // Writes the thing with that handle. Failure: it has gone.
  hp_status (*thing)(uint64_t handle, struct hp_thing *out);
  // Writes the things of those groups within a range, nearest first, and says how many. Of
  // weapons and effects, it finds only those that are described as tracked.
  // Lifetime: `out` has room for `capacity`, and is lent until this returns.
  size_t (*nearby)(const double (*centre_ecef_m)[3],
                   double range_m,
                   uint32_t groups,
                   struct hp_thing *out,
                   size_t capacity);
  // Writes a thing's name for people: its call sign, or else its type's title.
  hp_status (*name)(uint64_t handle, const struct hp_sink *out);
  // Writes what is at a place. It takes about a microsecond.
  hp_status (*site)(const double (*at_ecef_m)[3], struct hp_site *out);
  // Makes an object of the type, or an aircraft, with that id. Gives its handle, or `NOBODY`.
  uint64_t (*spawn)(struct hp_bytes id, const struct hp_placing *placing);
  // Puts a thing somewhere else. An aircraft is whole and fuelled again, and immune for 5 s.
  hp_status (*place)(uint64_t handle, const struct hp_placing *placing);
  // Sends a signal: at once if the delay is 0, or else as an alarm, which goes with its object.
  hp_status (*signal)(uint64_t to, const struct hp_signal *signal, double delay_s);
  // Sets a value of a thing, other than its motion. `index` is from the core service.
  hp_status (*set)(uint32_t index, uint64_t handle, double value);
  // Gives a thing a command of its own, its fittings' or its pilot's.
  hp_status (*order)(uint64_t handle, struct hp_bytes line);
  // Reports an event, which the player reads.
  hp_status (*report)(struct hp_bytes kind, struct hp_bytes detail);
} hp_world_service;

// The call did its job.
#define HP_OK 0

// It did not. Unless an entry says otherwise, the host retires this version of the plugin.
#define HP_FAILED 1

// It panicked. The host retires this version of the plugin.
#define HP_PANICKED 2

#define HP_CORE "hardpoint.core/1"
#define HP_AIRCRAFT "hardpoint.aircraft/1"
#define HP_DISPLAY "hardpoint.display/1"
#define HP_GRAPHICS "hardpoint.graphics/1"
#define HP_GPU "hardpoint.gpu/1"
#define HP_LAND "hardpoint.land/1"
#define HP_SOUND "hardpoint.sound/1"
#define HP_NET "hardpoint.net/1"
#define HP_OBJECT "hardpoint.object/1"
#define HP_PILOT "hardpoint.pilot/1"
#define HP_WORLD "hardpoint.world/1"
#define HP_TRIM "hardpoint.trim/1"

// The library's one symbol. Thread: the host's main one, once. Failure: return null.
#ifdef __cplusplus
extern "C"
#endif
#ifdef _WIN32
__declspec(dllexport)
#else
__attribute__((visibility("default")))
#endif
const hp_plugin *hardpoint_plugin(const hp_host *host);

// Lends a C string, without its NUL.
static inline hp_bytes hp_text(const char *string) {
  hp_bytes bytes = {(const uint8_t *)string, strlen(string)};
  return bytes;
}

// The number that stands for a type's id, or for a kind of signal of your own: its FNV-1a hash.
static inline uint32_t hp_tag(const char *name) {
  uint32_t hash = 0x811c9dc5u;
  while (*name) hash = (hash ^ (uint8_t)*name++) * 0x01000193u;
  return hash;
}

// A description as it is written, with macros filled in: HP_JSON({"mass_kg": MASS_KG}).
// Use it above any <stdbool.h>, whose macros would turn true and false into numbers.
#define HP_JSON(...) HP_QUOTE(__VA_ARGS__)
#define HP_QUOTE(...) #__VA_ARGS__

#define HP_LAYOUT \
  "AircraftTable.base: Base\n" \
  "AircraftTable.loads: fn(*c_void, *Batch) -> u32\n" \
  "AircraftTable.tick: fn(*c_void, *Batch) -> u32\n" \
  "AircraftTable.readouts: fn(*c_void, *Batch, *f64, usize) -> u32\n" \
  "AircraftTable.set_overridden: fn(*c_void, *u32, usize) -> u32\n" \
  "AircraftTable.check: fn(*Source, *Sink) -> u32\n" \
  "Base.table_size: u32\n" \
  "Base.create: fn(*Source, *Sink, **c_void) -> u32\n" \
  "Base.destroy: fn(*c_void) -> u32\n" \
  "Base.new_state: fn(*c_void, **c_void) -> u32\n" \
  "Base.drop_state: fn(*c_void, *c_void) -> u32\n" \
  "Base.save: fn(*c_void, *c_void, *Sink) -> u32\n" \
  "Base.restore: fn(*c_void, *c_void, Bytes) -> u32\n" \
  "Base.command: fn(*c_void, *c_void, Bytes) -> u32\n" \
  "Batch.size: u32\n" \
  "Batch.count: usize\n" \
  "Batch.state_count: usize\n" \
  "Batch.input_count: usize\n" \
  "Batch.flights: *Flight\n" \
  "Batch.privates: **c_void\n" \
  "Batch.inputs: *f64\n" \
  "Batch.states: *f64\n" \
  "Batch.rates: *f64\n" \
  "Batch.loads: *Loads\n" \
  "Burden.force_body_n: [f64; 3]\n" \
  "Burden.moment_body_nm: [f64; 3]\n" \
  "Burden.mass_kg: f64\n" \
  "Burden.drag_area_m2: f64\n" \
  "Bytes.data: *u8\n" \
  "Bytes.length: usize\n" \
  "Condition.true_speed_mps: f64\n" \
  "Condition.altitude_m: f64\n" \
  "Condition.climb_mps: f64\n" \
  "Condition.flaps: f64\n" \
  "Condition.gear: f64\n" \
  "Controls.pitch: f64\n" \
  "Controls.roll: f64\n" \
  "Controls.yaw: f64\n" \
  "Controls.throttle: f64\n" \
  "Controls.flaps: f64\n" \
  "Controls.gear: f64\n" \
  "Controls.brakes: f64\n" \
  "Controls.brake_left: f64\n" \
  "Controls.brake_right: f64\n" \
  "Controls.speed_brake: f64\n" \
  "CoreService.size: u32\n" \
  "CoreService.log: fn(*c_void, u32, Bytes) -> ()\n" \
  "CoreService.fail: fn(*c_void, Bytes) -> ()\n" \
  "CoreService.find_value: fn(Bytes) -> u32\n" \
  "CoreService.get_value: fn(u32, u64) -> f64\n" \
  "CoreService.command: fn(*c_void, Bytes) -> u32\n" \
  "DisplayTable.base: Base\n" \
  "DisplayTable.draw: fn(*c_void, *c_void, *Page) -> u32\n" \
  "Draw.pipeline: u64\n" \
  "Draw.uniforms: u64\n" \
  "Draw.texture: u64\n" \
  "Draw.vertices: u64\n" \
  "Draw.indices: u64\n" \
  "Draw.instances: u64\n" \
  "Draw.first: u32\n" \
  "Draw.count: u32\n" \
  "Draw.first_instance: u32\n" \
  "Draw.instance_count: u32\n" \
  "Export.interface: *u8\n" \
  "Export.id: *u8\n" \
  "Export.summary: *u8\n" \
  "Export.accepts: *u8\n" \
  "Export.needs: *u8\n" \
  "Export.table: *c_void\n" \
  "Figures.key: u64\n" \
  "Figures.mass_kg: f64\n" \
  "Figures.stall_mps: f64\n" \
  "Figures.cruise_mps: f64\n" \
  "Figures.never_exceed_mps: f64\n" \
  "Figures.load_limit_g: f64\n" \
  "Figures.dry_throttle: f64\n" \
  "Figures.flaps: f64\n" \
  "Figures.retracts: f64\n" \
  "Figures.stance_height_m: f64\n" \
  "Figures.stance_pitch_rad: f64\n" \
  "Figures.tail_strike_rad: f64\n" \
  "File.name: Bytes\n" \
  "File.content: Bytes\n" \
  "Fill.corners_px: [[f32; 2]; 3]\n" \
  "Fill.colours: [[u8; 4]; 3]\n" \
  "Flight.time_s: f64\n" \
  "Flight.airspeed_body_mps: [f64; 3]\n" \
  "Flight.rates_body_radps: [f64; 3]\n" \
  "Flight.velocity_body_mps: [f64; 3]\n" \
  "Flight.gravity_body_mps2: [f64; 3]\n" \
  "Flight.north_body: [f64; 3]\n" \
  "Flight.down_body: [f64; 3]\n" \
  "Flight.down_ecef: [f64; 3]\n" \
  "Flight.true_speed_mps: f64\n" \
  "Flight.alpha_rad: f64\n" \
  "Flight.beta_rad: f64\n" \
  "Flight.mach: f64\n" \
  "Flight.dynamic_pressure_pa: f64\n" \
  "Flight.density_kgm3: f64\n" \
  "Flight.temperature_k: f64\n" \
  "Flight.pressure_pa: f64\n" \
  "Flight.altitude_m: f64\n" \
  "Flight.height_m: f64\n" \
  "Flight.on_ground: f64\n" \
  "Flight.health: f64\n" \
  "Flight.fuel_kg: f64\n" \
  "Flight.carried_kg: f64\n" \
  "Flight.controls: Controls\n" \
  "GpuService.size: u32\n" \
  "GpuService.create_buffer: fn() -> u64\n" \
  "GpuService.write_buffer: fn(u64, Bytes) -> u32\n" \
  "GpuService.create_texture: fn(u32, u32) -> u64\n" \
  "GpuService.write_texture: fn(u64, Bytes) -> u32\n" \
  "GpuService.create_pipeline: fn(*PipelineSpec) -> u64\n" \
  "GpuService.submit_pass: fn(u64, *Draw, usize) -> u32\n" \
  "GpuService.destroy: fn(u64) -> ()\n" \
  "GpuService.last_error: fn() -> Bytes\n" \
  "GraphicsTable.base: Base\n" \
  "GraphicsTable.draw: fn(*c_void, *c_void, *Scene) -> u32\n" \
  "Host.size: u32\n" \
  "Host.abi_version: u32\n" \
  "Host.context: *c_void\n" \
  "Host.import: fn(*c_void, Bytes) -> *Slot\n" \
  "Inbox.size: u32\n" \
  "Inbox.most: u32\n" \
  "Inbox.context: *c_void\n" \
  "Inbox.deliver: fn(*c_void, Bytes, Bytes) -> ()\n" \
  "Instance.vertices: u64\n" \
  "Instance.indices: u64\n" \
  "Instance.index_count: u32\n" \
  "Instance.layer: u32\n" \
  "Instance.edges: *Line\n" \
  "Instance.edge_count: usize\n" \
  "Instance.placement: Placement\n" \
  "Instance.shadow: u32\n" \
  "LandService.size: u32\n" \
  "LandService.terrain: fn(f64, f64) -> Terrain\n" \
  "LandService.runways: fn(f64, f64, *Runway, usize) -> usize\n" \
  "Line.from_m: [f32; 3]\n" \
  "Line.to_m: [f32; 3]\n" \
  "Line.width_px: f32\n" \
  "Line.colour: [u8; 4]\n" \
  "LinkState.size: u32\n" \
  "LinkState.datagram_bytes: u32\n" \
  "LinkState.overhead_bytes: u32\n" \
  "LinkState.bytes_per_s: f64\n" \
  "LinkState.corrupt: u64\n" \
  "LinkState.bound: Bytes\n" \
  "LinkState.resume: Bytes\n" \
  "LinkState.trouble: Bytes\n" \
  "Loads.force_body_n: [f64; 3]\n" \
  "Loads.moment_body_nm: [f64; 3]\n" \
  "Loads.mass: Mass\n" \
  "Loads.fuel_at_m: [f64; 3]\n" \
  "Loads.fuel_flow_kgps: f64\n" \
  "Loads.gear_extension: f64\n" \
  "Loads.flap_extension: f64\n" \
  "Loads.steering: f64\n" \
  "Loads.brake_left: f64\n" \
  "Loads.brake_right: f64\n" \
  "Loads.stall_warning: f64\n" \
  "Loads.engine_power: f64\n" \
  "Loads.engine_rpm: f64\n" \
  "Mass.mass_kg: f64\n" \
  "Mass.centre_m: [f64; 3]\n" \
  "Mass.moments_kgm2: [f64; 3]\n" \
  "Mass.products_kgm2: [f64; 3]\n" \
  "NetTable.base: Base\n" \
  "NetTable.open: fn(*c_void, *Opening, **c_void) -> u32\n" \
  "NetTable.close: fn(*c_void) -> u32\n" \
  "NetTable.describe: fn(*c_void, *LinkState) -> u32\n" \
  "NetTable.send: fn(*c_void, Bytes, Bytes) -> u32\n" \
  "NetTable.receive: fn(*c_void, *Inbox) -> u32\n" \
  "Note.from_hz: f32\n" \
  "Note.to_hz: f32\n" \
  "Note.length_s: f32\n" \
  "Note.loudness: f32\n" \
  "Note.noise: f32\n" \
  "Note.decay: f32\n" \
  "ObjectTable.base: Base\n" \
  "ObjectTable.tick: fn(*c_void, *Subject, usize) -> u32\n" \
  "ObjectTable.signal: fn(*c_void, *Subject, *Signal) -> u32\n" \
  "ObjectTable.command: fn(*c_void, *Subject, Bytes) -> u32\n" \
  "Opening.size: u32\n" \
  "Opening.listens: u32\n" \
  "Opening.options: Bytes\n" \
  "Opening.resume: Bytes\n" \
  "Outlook.right: [f32; 3]\n" \
  "Outlook.width_px: f32\n" \
  "Outlook.down: [f32; 3]\n" \
  "Outlook.height_px: f32\n" \
  "Outlook.forward: [f32; 3]\n" \
  "Outlook.focal_px: f32\n" \
  "Outlook.sun: [f32; 3]\n" \
  "Outlook.altitude_m: f32\n" \
  "Outlook.pole: [f32; 3]\n" \
  "Outlook.height_m: f32\n" \
  "Outlook.visibility_m: f32\n" \
  "Outlook.clouds: f32\n" \
  "Outlook.time_s: f32\n" \
  "Outlook.detail: f32\n" \
  "Page.size: u32\n" \
  "Page.name: Bytes\n" \
  "Page.view: *View\n" \
  "Page.context: *c_void\n" \
  "Page.draw: fn(*c_void, *Stroke, usize, *Fill, usize) -> ()\n" \
  "PipelineSpec.size: u32\n" \
  "PipelineSpec.shader: Bytes\n" \
  "PipelineSpec.vertex_entry: Bytes\n" \
  "PipelineSpec.fragment_entry: Bytes\n" \
  "PipelineSpec.vertex_formats: *u32\n" \
  "PipelineSpec.vertex_format_count: usize\n" \
  "PipelineSpec.instance_formats: *u32\n" \
  "PipelineSpec.instance_format_count: usize\n" \
  "PipelineSpec.blend: u32\n" \
  "PipelineSpec.flags: u32\n" \
  "Placement.rows: [[f32; 4]; 3]\n" \
  "Placement.ground: [f32; 4]\n" \
  "Placement.tint: [u8; 4]\n" \
  "Placing.position_ecef_m: [f64; 3]\n" \
  "Placing.velocity_ecef_mps: [f64; 3]\n" \
  "Placing.body_to_ecef: [f64; 4]\n" \
  "Placing.owner: u64\n" \
  "Placing.team: u32\n" \
  "Placing.flags: u32\n" \
  "Plugin.size: u32\n" \
  "Plugin.abi_version: u32\n" \
  "Plugin.layout: *u8\n" \
  "Plugin.version: *u8\n" \
  "Plugin.exports: *Export\n" \
  "Plugin.export_count: usize\n" \
  "Runway.airfield: [u8; 16]\n" \
  "Runway.name: [u8; 8]\n" \
  "Runway.threshold_ecef_m: [f64; 3]\n" \
  "Runway.glide_path_ecef_m: [f64; 3]\n" \
  "Runway.localizer_ecef_m: [f64; 3]\n" \
  "Runway.glide_path_rad: f64\n" \
  "Runway.length_m: f64\n" \
  "Runway.width_m: f64\n" \
  "Scene.size: u32\n" \
  "Scene.outdoors: u32\n" \
  "Scene.outlook: *Outlook\n" \
  "Scene.instances: *Instance\n" \
  "Scene.instance_count: usize\n" \
  "Scene.lamps: *Sprite\n" \
  "Scene.lamp_count: usize\n" \
  "Scene.puffs: *Sprite\n" \
  "Scene.puff_count: usize\n" \
  "Scene.lines: *Line\n" \
  "Scene.line_count: usize\n" \
  "Scene.fills: *Fill\n" \
  "Scene.fill_count: usize\n" \
  "Scene.strokes: *Stroke\n" \
  "Scene.stroke_count: usize\n" \
  "Signal.kind: u32\n" \
  "Signal.cause: u32\n" \
  "Signal.from: u64\n" \
  "Signal.amount: f64\n" \
  "Signal.at_ecef_m: [f64; 3]\n" \
  "Sink.context: *c_void\n" \
  "Sink.write: fn(*c_void, Bytes) -> ()\n" \
  "Site.north_ecef: [f64; 3]\n" \
  "Site.down_ecef: [f64; 3]\n" \
  "Site.latitude_deg: f64\n" \
  "Site.longitude_deg: f64\n" \
  "Site.altitude_m: f64\n" \
  "Site.height_m: f64\n" \
  "Site.paved: f64\n" \
  "Site.water: f64\n" \
  "Slot.table: *c_void\n" \
  "SoundService.size: u32\n" \
  "SoundService.play_notes: fn(*c_void, *Note, usize, u32) -> u32\n" \
  "SoundService.play_samples: fn(*c_void, *f32, usize, f32, u32) -> u32\n" \
  "Source.size: u32\n" \
  "Source.id: Bytes\n" \
  "Source.folder: Bytes\n" \
  "Source.files: *File\n" \
  "Source.file_count: usize\n" \
  "Sprite.at_m: [f32; 3]\n" \
  "Sprite.radius_m: f32\n" \
  "Sprite.colour: [u8; 4]\n" \
  "Steady.controls: Controls\n" \
  "Steady.alpha_rad: f64\n" \
  "Steady.climb_mps: f64\n" \
  "Steady.a: [[f64; 8]; 8]\n" \
  "Steady.b: [[f64; 4]; 8]\n" \
  "Steady.lags_s: [f64; 4]\n" \
  "Stroke.from_px: [f32; 2]\n" \
  "Stroke.to_px: [f32; 2]\n" \
  "Stroke.width_px: f32\n" \
  "Stroke.colour: [u8; 4]\n" \
  "Subject.thing: Thing\n" \
  "Subject.burden: Burden\n" \
  "Subject.step_s: f64\n" \
  "Subject.wait_s: f64\n" \
  "Subject.random: u64\n" \
  "Subject.private: *c_void\n" \
  "Subject.values: *f64\n" \
  "Subject.value_count: usize\n" \
  "Subject.flight: *Flight\n" \
  "Terrain.elevation_m: f64\n" \
  "Terrain.water: f64\n" \
  "TerrainVertex.at_m: [f32; 3]\n" \
  "TerrainVertex.normal: [u8; 4]\n" \
  "TerrainVertex.cover: [u8; 4]\n" \
  "TerrainVertex.shore_m: f32\n" \
  "TerrainVertex.cell: [f32; 2]\n" \
  "Thing.handle: u64\n" \
  "Thing.owner: u64\n" \
  "Thing.position_ecef_m: [f64; 3]\n" \
  "Thing.velocity_ecef_mps: [f64; 3]\n" \
  "Thing.acceleration_ecef_mps2: [f64; 3]\n" \
  "Thing.body_to_ecef: [f64; 4]\n" \
  "Thing.rates_body_radps: [f64; 3]\n" \
  "Thing.radius_m: f64\n" \
  "Thing.mass_kg: f64\n" \
  "Thing.hit_points: f64\n" \
  "Thing.health: f64\n" \
  "Thing.age_s: f64\n" \
  "Thing.kind: u32\n" \
  "Thing.group: u32\n" \
  "Thing.team: u32\n" \
  "Thing.flags: u32\n" \
  "TrimService.size: u32\n" \
  "TrimService.key: fn(u64) -> u64\n" \
  "TrimService.figures: fn(u64, *Figures) -> u32\n" \
  "TrimService.steady: fn(u64, *Condition, *Steady) -> u32\n" \
  "Vertex.at_m: [f32; 3]\n" \
  "Vertex.normal: [u8; 4]\n" \
  "Vertex.colour: [u8; 4]\n" \
  "Vertex.outline: [u8; 4]\n" \
  "Vertex.height_m: f32\n" \
  "Vertex.pattern: [f32; 2]\n" \
  "View.width_px: f64\n" \
  "View.height_px: f64\n" \
  "View.focal_px: f64\n" \
  "View.forward_body: [f64; 3]\n" \
  "View.right_body: [f64; 3]\n" \
  "View.north_body: [f64; 3]\n" \
  "View.down_body: [f64; 3]\n" \
  "View.velocity_body_mps: [f64; 3]\n" \
  "View.time_s: f64\n" \
  "WorldService.size: u32\n" \
  "WorldService.thing: fn(u64, *Thing) -> u32\n" \
  "WorldService.nearby: fn(*[f64; 3], f64, u32, *Thing, usize) -> usize\n" \
  "WorldService.name: fn(u64, *Sink) -> u32\n" \
  "WorldService.site: fn(*[f64; 3], *Site) -> u32\n" \
  "WorldService.spawn: fn(Bytes, *Placing) -> u64\n" \
  "WorldService.place: fn(u64, *Placing) -> u32\n" \
  "WorldService.signal: fn(u64, *Signal, f64) -> u32\n" \
  "WorldService.set: fn(u32, u64, f64) -> u32\n" \
  "WorldService.order: fn(u64, Bytes) -> u32\n" \
  "WorldService.report: fn(Bytes, Bytes) -> u32\n"
