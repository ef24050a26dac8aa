/* The contract between race and its drivers. Generated from the Rust types; do not edit.
 *
 * Units are SI. The world's y axis is a quarter turn anticlockwise from its x axis, angles grow
 * anticlockwise, and whatever is sideways is positive to the left. In comments, a name such as
 * `OK` or `Segment` stands for RACE_OK or race_segment.
 *
 * Structs only grow at the end, so step through an array with RACE_ITEM or RACE_SPAN_ITEM, never
 * with sizeof. Licence: MIT OR Apache-2.0. */

#ifndef RACE_H
#define RACE_H

#include <stddef.h>
#include <stdint.h>

/**
 * Model: RARS's point mass, driven by `alpha` and `vc`.
 */
#define RACE_MODEL_POINT_MASS 0

/**
 * Model: a car with engine, gearbox and tyres, driven by pedals and a wheel.
 */
#define RACE_MODEL_ENGINE_CAR 1

/**
 * Chassis: one wheel stands for each axle. The point mass has this value too.
 */
#define RACE_CHASSIS_SINGLE_TRACK 0

/**
 * Chassis: four wheels on springs, under a body that rolls and pitches.
 */
#define RACE_CHASSIS_FOUR_WHEEL 1

/**
 * The number of wheels of the four-wheel chassis.
 */
#define RACE_WHEELS 4

/**
 * Index of a wheel: front right.
 */
#define RACE_WHEEL_FRONT_RIGHT 0

/**
 * Index of a wheel: front left.
 */
#define RACE_WHEEL_FRONT_LEFT 1

/**
 * Index of a wheel: rear right.
 */
#define RACE_WHEEL_REAR_RIGHT 2

/**
 * Index of a wheel: rear left.
 */
#define RACE_WHEEL_REAR_LEFT 3

/**
 * The most forward gears that a car can have.
 */
#define RACE_MAX_GEARS 10

/**
 * The number of points at which the torque curve is given.
 */
#define RACE_TORQUE_POINTS 33

/**
 * Gesture: none.
 */
#define RACE_GESTURE_NONE 0

/**
 * Gesture: a friendly wave, as when letting somebody by.
 */
#define RACE_GESTURE_WAVE 1

/**
 * Gesture: a shaken fist.
 */
#define RACE_GESTURE_FIST 2

/**
 * Gesture: a taunt.
 */
#define RACE_GESTURE_TAUNT 3

/**
 * Gesture: an apology.
 */
#define RACE_GESTURE_SORRY 4

/**
 * Gesture: a cheer.
 */
#define RACE_GESTURE_CHEER 5

/**
 * Gesture: a wagged finger, as when shutting the door on somebody.
 */
#define RACE_GESTURE_NO_WAY 6

/**
 * The version of the ABI described here. A host runs drivers of its own version and all before it.
 * It grows with each release that appends a field, so that no driver reads past an older host's structs.
 */
#define RACE_ABI_VERSION 2

/**
 * Status: all is well.
 */
#define RACE_OK 0

/**
 * Status: the driver cannot go on, and its car retires. Say why with the host's `explain`.
 */
#define RACE_FAILED 1

/**
 * Status of `create`: the driver will not take part as it was asked to, say with a parameter that
 * does not fit the track. The race does not start. Say why with the host's `explain`.
 */
#define RACE_REFUSED 2

/**
 * Flag: drives the point-mass car, with `alpha` and `vc`.
 */
#define RACE_DRIVES_POINT_MASS 1

/**
 * Flag: drives cars with an engine, with pedals and a wheel.
 */
#define RACE_DRIVES_ENGINE_CAR 2

/**
 * Flag: instances do not affect each other through global variables, even on different threads, so
 * one copy of the library serves all its cars. Without it each car gets a copy of its own.
 */
#define RACE_SHARES_LIBRARY 4

/**
 * Flag: can drive on the situation alone, when limited visibility hides the track's segments.
 */
#define RACE_DRIVES_ON_SIGHT 8

/**
 * Flag: reads the setup's `field`, which the host then keeps up to date.
 */
#define RACE_WATCHES_FIELD 16

/**
 * Flag: never reads `nearby` or `dead_ahead`, so the host may save the work of filling them in.
 */
#define RACE_IGNORES_TRAFFIC 32

/**
 * Kind of parameter: a number within a range.
 */
#define RACE_PARAMETER_NUMBER 0

/**
 * Kind of parameter: any text, empty by default.
 */
#define RACE_PARAMETER_TEXT 1

/**
 * Kind of parameter: a file that the user names. The driver gets its contents from the host's
 * `read_data`, under the name of the parameter.
 */
#define RACE_PARAMETER_FILE 2

/**
 * Kind of shape: a line from (`x`, `y`) to (`x2`, `y2`).
 */
#define RACE_SHAPE_LINE 0

/**
 * Kind of shape: a circle about (`x`, `y`) with radius `value`, m.
 */
#define RACE_SHAPE_CIRCLE 1

/**
 * Kind of shape: `text` at (`x`, `y`).
 */
#define RACE_SHAPE_TEXT 2

/**
 * Kind of shape: this tick's `value` of the quantity named `text`, for a chart.
 */
#define RACE_SHAPE_PLOT 3

/**
 * Stage: a race.
 */
#define RACE_STAGE_RACE 0

/**
 * Stage: practice, in which nothing damages a car.
 */
#define RACE_STAGE_PRACTICE 1

/**
 * Stage: qualifying, alone on the track.
 */
#define RACE_STAGE_QUALIFYING 2

/**
 * Friction law of the point-mass car: loose ground.
 */
#define RACE_SURFACE_LOOSE 0

/**
 * Friction law of the point-mass car: a hard road.
 */
#define RACE_SURFACE_HARD 1

/**
 * Friction law of the point-mass car: racing tyres, which lose some grip in a slide.
 */
#define RACE_SURFACE_RACING 2

/**
 * State of a rival: on the track.
 */
#define RACE_RIVAL_RUNNING 0

/**
 * State of a rival: out of the race.
 */
#define RACE_RIVAL_RETIRED 1

/**
 * State of a rival: standing in its pit.
 */
#define RACE_RIVAL_PARKED 2

/**
 * The most cars in `nearby`.
 */
#define RACE_MAX_NEARBY 5

/**
 * The number of range finders.
 */
#define RACE_RANGE_FINDERS 19

/**
 * The furthest that a range finder sees, m.
 */
#define RACE_RANGE_LIMIT 200.0

/**
 * The number of points in `road`.
 */
#define RACE_ROAD_POINTS 49

/**
 * Pit phase: the driver is in control.
 */
#define RACE_PIT_NONE 0

/**
 * Pit phase: the host is driving the car to its box, or it stands there.
 */
#define RACE_PIT_IN 1

/**
 * Pit phase: the host is driving the car back to the road.
 */
#define RACE_PIT_OUT 2

/**
 * What never changes about a car. Fields of the other model are zero. In a pair, the front axle
 * comes first.
 */
typedef struct race_car {
  /**
   * The size of this struct, bytes.
   */
  uint32_t size;
  /**
   * One of the `MODEL_` values.
   */
  uint32_t model;
  /**
   * The length of the body, m.
   */
  double length;
  /**
   * The width of the body, m.
   */
  double width;
  /**
   * The mass without fuel, kg.
   */
  double mass;
  /**
   * The most fuel that it carries, kg.
   */
  double tank;
  /**
   * Fuel burnt for the work done, kg/J.
   */
  double fuel_per_joule;
  /**
   * The engine's greatest power, W.
   */
  double power;
  /**
   * Air drag over speed squared, N/(m/s)², undamaged and out of any slipstream.
   */
  double drag;
  /**
   * The acceleration of gravity, m/s².
   */
  double gravity;
  /**
   * The tyres' peak friction coefficient on a road whose `friction` is 1; for an engine car, that
   * of the weaker axle when cornering under its own weight.
   */
  double grip;
  /**
   * The most damage points that it can carry and still race.
   */
  double max_damage;
  /**
   * Point mass: the limit on `alpha` either way, rad.
   */
  double max_alpha;
  /**
   * Point mass: the limit on the change of `alpha`, rad/s.
   */
  double max_alpha_rate;
  /**
   * Engine car: the angle of the front wheels at full `steer`, rad.
   */
  double steer_lock;
  /**
   * Engine car: from the centre of gravity to each axle, m, both positive.
   */
  double axle_distance[2];
  /**
   * Engine car: the height of the centre of gravity, m.
   */
  double centre_of_gravity_height;
  /**
   * Engine car: the moment of inertia about the vertical, kg m².
   */
  double yaw_inertia;
  /**
   * Engine car: downforce over speed squared on each axle, N/(m/s)².
   */
  double downforce[2];
  /**
   * Engine car: each axle's peak friction coefficient when cornering under the car's own weight.
   */
  double axle_grip[2];
  /**
   * Engine car: the share of that grip which each axle loses when its load doubles. The loss
   * is linear in the load, and stops at a half.
   */
  double load_sensitivity[2];
  /**
   * Engine car: each axle's side force over its slip angle under the car's own weight, N/rad.
   */
  double cornering_stiffness[2];
  /**
   * Engine car: the radius of each axle's wheels, m.
   */
  double wheel_radius[2];
  /**
   * Engine car: the brake torque on each axle at full pedal, N m.
   */
  double brake_torque[2];
  /**
   * Engine car: each axle's share of the drive; the two add up to 1.
   */
  double drive_share[2];
  /**
   * Engine car: rolling resistance as a share of the load.
   */
  double rolling_resistance;
  /**
   * Engine car: the idle speed, rpm.
   */
  double idle_rpm;
  /**
   * Engine car: where the rev limiter cuts in, rpm.
   */
  double max_rpm;
  /**
   * Engine car: torque at full throttle, N m, at even steps from 0 to `max_rpm`.
   */
  double torque[RACE_TORQUE_POINTS];
  /**
   * Engine car: turns of the engine for one of the wheels in each forward gear, final drive included.
   */
  double gear_ratios[RACE_MAX_GEARS];
  /**
   * Engine car: the same in reverse; negative.
   */
  double reverse_ratio;
  /**
   * Engine car: the time that a shift up takes, s.
   */
  double shift_time;
  /**
   * Engine car: the number of forward gears.
   */
  uint32_t gear_count;
  /**
   * Engine car: the number of cylinders.
   */
  uint32_t cylinders;
  /**
   * Engine car: like `axle_grip`, for driving and braking. A tyre's force stays within the ellipse
   * of the two.
   */
  double axle_traction[2];
  /**
   * Engine car: like `load_sensitivity`, for driving and braking.
   */
  double traction_sensitivity[2];
  /**
   * Engine car: each axle's force over its slip ratio under the car's own weight, N.
   */
  double slip_stiffness[2];
  /**
   * Engine car: Pacejka's C for each axle. Force over its peak is sin(C atan(u - E (u - atan u))),
   * where u is slip times stiffness over C times that peak.
   */
  double tyre_shape[2];
  /**
   * Engine car: Pacejka's E for each axle.
   */
  double tyre_curvature[2];
  /**
   * Engine car: the inertia of each axle's wheels and of the shafts that drive them, kg m².
   */
  double axle_inertia[2];
  /**
   * Engine car: the inertia of the engine's rotating parts, kg m².
   */
  double engine_inertia;
  /**
   * Engine car: engine braking with the throttle shut, N m, positive: at `idle_rpm`, then at `max_rpm`.
   */
  double braking_torque[2];
  /**
   * Engine car: each forward gear's m, with which the pedal p opens the throttle by m p + (1 - m) p³.
   */
  double engine_maps[RACE_MAX_GEARS];
  /**
   * Engine car: the fastest that the front wheels turn, rad/s.
   */
  double steer_rate;
  /**
   * Engine car: one of the `CHASSIS_` values. Both take the same controls, and the fields above
   * describe either.
   */
  uint32_t chassis;
  /**
   * Zero.
   */
  uint32_t reserved;
  /**
   * Four wheels: from the left wheel to the right one on each axle, m.
   */
  double axle_width[2];
  /**
   * The share of `drag` that each damage point adds.
   */
  double damage_drag;
  /**
   * How fast a pit stop adds fuel, kg/s. Fuel, repairs and tyres are done at the same time, so
   * the car stands for the longest of the three.
   */
  double refuel_rate;
  /**
   * The time that a pit stop takes to repair one damage point, s.
   */
  double repair_time;
  /**
   * The time that new tyres take, s; 0 if tyres do not wear. Every stop renews all four.
   */
  double tyre_change_time;
  /**
   * What a tyre's wear grows by for the work of its sliding, 1/J; 0 if tyres do not wear. That
   * work is its force times the speed at which its tread slips, summed over time.
   */
  double wear_per_joule;
  /**
   * The share of its grip that a tyre has lost at a wear of 1. The loss is linear in the wear.
   */
  double worn_grip_loss;
  /**
   * Point mass: the slip over which friction builds up, m/s. At a slip s, friction is
   * `grip` s / (`slip_scale` + s) on `SURFACE_LOOSE`, and else `grip` (1 - exp(-s / `slip_scale`)).
   */
  double slip_scale;
  /**
   * Point mass: the slip beyond which friction drops by `breakaway_loss`, m/s.
   */
  double breakaway_slip;
  /**
   * Point mass: what the friction coefficient loses in such a slide; 0 but on `SURFACE_RACING`.
   */
  double breakaway_loss;
  /**
   * Except on four wheels: the least gap between two cars' centres that gives a slipstream, m.
   * A car at speed v, a gap g ahead and d to the side, takes away the share
   * (1 - g / (v `wake_time`)) (1 - d / `wake_width`) of the drag, while both factors are positive.
   */
  double wake_start;
  /**
   * Except on four wheels: how long a slipstream lasts after a car has passed, s.
   */
  double wake_time;
  /**
   * Except on four wheels: how far to each side a slipstream reaches, m.
   */
  double wake_width;
  /**
   * Four wheels: the length of this car's slipstream over its speed v, s. A car that follows a gap
   * g behind it, within 10°, keeps the share (1 - exp(-2 g / (v `wake_size`)))² of its body's drag.
   */
  double wake_size;
} race_car;

/**
 * What the driver asks of the car for one tick. The host limits each value to its range and ignores
 * those of the other car model. NaN or infinity in a value that it uses retires the car. A switch
 * is on when it is not zero.
 */
typedef struct race_controls {
  /**
   * The size of this struct, bytes, set by the host.
   */
  uint32_t size;
  /**
   * Switch: asks for a pit stop. It counts while the car passes the pit entry; from there the host
   * drives the car in and out.
   */
  uint32_t request_pit;
  /**
   * Point mass: the angle from the velocity to the nose, rad, positive to the left.
   */
  double alpha;
  /**
   * Point mass: the speed of the tyres' tread, m/s. Above the car's speed it drives and below it
   * brakes. Negative is reverse, which engages at 6.096 m/s and below.
   */
  double vc;
  /**
   * In the first tick, the fuel to start with, kg; anything under 0.453 kg or beyond the tank means
   * a full tank. With `request_pit`, the fuel to add, kg.
   */
  double fuel;
  /**
   * With `request_pit`, the damage points to repair.
   */
  uint32_t repair;
  /**
   * Switch: from now on `nearby` also holds cars alongside, up to 6.096 m behind.
   */
  uint32_t side_vision;
  /**
   * Switch: spends the reserve of extra power, in a race with boost.
   */
  uint32_t boost;
  /**
   * One of the `GESTURE_` values, for viewers to show. It never affects the race.
   */
  uint32_t gesture;
  /**
   * Switch: from now on the situation holds `ranges`.
   */
  uint32_t range_finders;
  /**
   * Engine car: -1 is reverse, 0 neutral and 1 first. With `auto_gearbox` only the sign counts.
   */
  int32_t gear;
  /**
   * Engine car: from 0 to 1. Like the next three, it is rounded to single precision.
   */
  double throttle;
  /**
   * Engine car: from 0 to 1.
   */
  double brake;
  /**
   * Engine car: the pedal, from 0 (released, so that the clutch grips) to 1 (pressed).
   */
  double clutch;
  /**
   * Engine car: from -1 (full right) to 1 (full left), as a share of the car's `steer_lock`.
   */
  double steer;
  /**
   * Engine car, switch: turns the starter motor.
   */
  uint32_t starter;
  /**
   * Engine car, switch: cuts the throttle above the speed limiter's speed.
   */
  uint32_t pit_limiter;
  /**
   * Engine car, switch: the car works the clutch when pulling away and stopping.
   */
  uint32_t auto_clutch;
  /**
   * Engine car, switch: the car chooses the forward gear.
   */
  uint32_t auto_gearbox;
} race_controls;

/**
 * The dragster before a step. All quantities are in the game's own whole units.
 */
typedef struct race_dragster_situation {
  /**
   * The size of this struct, bytes.
   */
  uint32_t size;
  /**
   * The step about to be taken: -78 to 0 in the countdown, and from 1 in the race.
   */
  int32_t step;
  /**
   * The phase of step 1, from 0 to 7.
   */
  uint32_t offset;
  /**
   * The phase of this step, from 0 to 7.
   */
  uint32_t phase;
  /**
   * 1 if the clutch was held in the last step, else 0.
   */
  uint32_t clutch;
  /**
   * From 0 (neutral) to 4.
   */
  uint32_t gear;
  /**
   * From 0 to 31; at 32 the engine blows.
   */
  uint32_t engine_speed;
  /**
   * Distance per step, from 0 to 253.
   */
  uint32_t speed;
  /**
   * Distance covered; the line is at 24832.
   */
  uint32_t distance;
} race_dragster_situation;

/**
 * The two buttons, each held when it is not zero.
 */
typedef struct race_dragster_controls {
  /**
   * The size of this struct, bytes, set by the host.
   */
  uint32_t size;
  /**
   * Raises the engine speed.
   */
  uint32_t throttle;
  /**
   * Releasing it shifts up; before step 1 that is a false start.
   */
  uint32_t clutch;
} race_dragster_controls;

/**
 * The table that `get_extension` returns for "race.dragster/1". Each run has its own `create` and
 * `destroy`.
 */
typedef struct race_dragster {
  /**
   * The size of this struct, bytes.
   */
  uint32_t size;
  /**
   * Leave zero.
   */
  uint32_t reserved;
  /**
   * Called once for each step, under the rules of a circuit driver's `drive`.
   */
  int32_t (*step)(void *state,
                  const struct race_dragster_situation *situation,
                  struct race_dragster_controls *controls);
} race_dragster;

/**
 * A setting that the user may give as `-d driver:name=value`.
 */
typedef struct race_parameter {
  /**
   * Letters, digits and underscores.
   */
  const char *name;
  /**
   * What it does, with its unit; may be null.
   */
  const char *help;
  /**
   * The value of a number that the user does not give.
   */
  double preset;
  /**
   * The least value of a number.
   */
  double min;
  /**
   * The greatest value of a number.
   */
  double max;
  /**
   * One of the `PARAMETER_` kinds.
   */
  uint32_t kind;
  /**
   * Leave zero.
   */
  uint32_t reserved;
} race_parameter;

/**
 * An array elsewhere in memory. Item `i` is `i * stride` bytes after `items`.
 */
typedef struct race_list {
  /**
   * The first item; may be null if there is none.
   */
  const void *items;
  /**
   * The number of items.
   */
  uint32_t count;
  /**
   * Bytes from one item to the next.
   */
  uint32_t stride;
} race_list;

/**
 * The pit lane, beside the main route. Places are lap distances, m, from 0 up to the track's
 * length; the lane may run across the line.
 */
typedef struct race_pits {
  /**
   * Where cars turn in. A request for a stop is accepted in the 30.48 m after it.
   */
  double entry;
  /**
   * Where the boxes begin.
   */
  double lane_start;
  /**
   * Where the boxes end.
   */
  double lane_end;
  /**
   * Where cars turn back to the road.
   */
  double exit;
  /**
   * The speed in the lane, m/s; 0 on a track without pits.
   */
  double speed;
  /**
   * 1 if the lane is on the left, -1 if on the right.
   */
  double side;
  /**
   * From the edge of the road to the middle of the lane, m, positive.
   */
  double lane_offset;
} race_pits;

/**
 * The track. Lap distance runs along the main route's centre line from the finish line. A track may
 * cross itself, and the end of a historic one may miss its start by some metres.
 */
typedef struct race_track {
  /**
   * The size of this struct, bytes.
   */
  uint32_t size;
  /**
   * The number of segments on the main route, which come first in `segments`.
   */
  uint32_t main_count;
  /**
   * The name, such as "brands". Never null.
   */
  const char *name;
  /**
   * The name of its file without the folder, such as "brands.trk". Never null.
   */
  const char *file_name;
  /**
   * The length of a lap, m.
   */
  double length;
  /**
   * The `Segment`s. Like the routes and obstacles, empty when visibility is limited.
   */
  struct race_list segments;
  /**
   * The alternative `Route`s.
   */
  struct race_list routes;
  /**
   * The `Obstacle`s.
   */
  struct race_list obstacles;
  /**
   * The pits.
   */
  struct race_pits pits;
} race_track;

/**
 * A piece of debug drawing, in world coordinates.
 */
typedef struct race_shape {
  /**
   * The size of this struct, bytes.
   */
  uint32_t size;
  /**
   * One of the `SHAPE_` kinds.
   */
  uint32_t kind;
  /**
   * The name of the layer, by which the viewer switches shapes on and off.
   */
  const char *layer;
  /**
   * The text or the name of the plotted quantity; else may be null.
   */
  const char *text;
  /**
   * Position, m.
   */
  double x;
  /**
   * Position, m.
   */
  double y;
  /**
   * The other end of a line, m.
   */
  double x2;
  /**
   * The other end of a line, m.
   */
  double y2;
  /**
   * A circle's radius, m, or the plotted value.
   */
  double value;
  /**
   * 0xRRGGBB; 0 is the car's colour.
   */
  uint32_t colour;
  /**
   * 1 keeps the shape for the rest of the race; 0 shows it for this tick.
   */
  uint32_t lasting;
} race_shape;

/**
 * The host's services to one car. Call them only from within a call by the host, with `context`
 * as the first argument. Text is UTF-8 and ends in a zero byte; the host copies what it keeps.
 */
typedef struct race_host {
  /**
   * The size of this struct, bytes.
   */
  uint32_t size;
  /**
   * 1 if somebody watches or records debug drawing, else 0. It must not change how you drive.
   */
  uint32_t watching;
  /**
   * Stands for this car.
   */
  void *context;
  /**
   * Shows a line with the driver's name and the tick. The host caps how much it shows.
   */
  void (*log)(void *context, const char *text);
  /**
   * Gives the reason for the `FAILED` or `REFUSED` that is about to be returned.
   */
  void (*explain)(void *context, const char *text);
  /**
   * Draws a shape. Does nothing unless `watching`.
   */
  void (*draw)(void *context, const struct race_shape *shape);
  /**
   * Returns the contents of a data file that travels with the driver, or of a file parameter, and
   * writes their length in bytes to `length`. Null if there is none. They last until `destroy`
   * returns, and a zero byte follows them.
   */
  const uint8_t *(*read_data)(void *context, const char *name, uint64_t *length);
  /**
   * Like `read_data`, for what the driver stored under `key` in an earlier race.
   */
  const uint8_t *(*recall)(void *context, const char *key, uint64_t *length);
  /**
   * Keeps `length` bytes for later races. Returns `FAILED` if the user named no folder for that,
   * if the key is not letters, digits, `_`, `-` and `.`, or if there is too much; else `OK`.
   */
  int32_t (*store)(void *context, const char *key, const uint8_t *bytes, uint64_t length);
} race_host;

/**
 * The race that a car is entered for.
 */
typedef struct race_setup {
  /**
   * The size of this struct, bytes.
   */
  uint32_t size;
  /**
   * One of the `STAGE_` values.
   */
  uint32_t stage;
  /**
   * This car's index, which is also its grid slot; 0 is pole.
   */
  uint32_t car_index;
  /**
   * The number of cars in the race.
   */
  uint32_t car_count;
  /**
   * The race distance, laps.
   */
  uint32_t laps;
  /**
   * The friction law of the point-mass car: one of the `SURFACE_` values.
   */
  uint32_t surface;
  /**
   * 1 if the point-mass car's grip varies at random from tick to tick, else 0.
   */
  uint32_t noise;
  /**
   * 1 if the host lends power to cars that trail and takes some from the leaders, else 0.
   */
  uint32_t rubber_band;
  /**
   * The seed for this car's random choices. Other sources make a race unrepeatable.
   */
  uint64_t seed;
  /**
   * The time from one call of `drive` to the next, s. Under TORCS's rules some ticks of a
   * four-wheel car are a tenth longer.
   */
  double tick_length;
  /**
   * The fuel that everybody starts with, kg; 0 if each driver chooses.
   */
  double fixed_fuel;
  /**
   * How much road ahead is revealed, m; 0 if the whole track is.
   */
  double visibility;
  /**
   * The share by which boost raises the engine's power; 0 in a race without boost.
   */
  double boost_gain;
  /**
   * The track; null in a dragster race.
   */
  const struct race_track *track;
  /**
   * The car, with this driver's setup merged in; null in a dragster race.
   */
  const struct race_car *car;
  /**
   * The name of the car. Never null.
   */
  const char *car_name;
  /**
   * The host's services. Never null.
   */
  const struct race_host *host;
  /**
   * `Value`s: one for each declared parameter, in their order, then the private ones of the setup.
   */
  struct race_list values;
  /**
   * A `Rival` for each car by index, this one included, as of the tick in hand. Empty unless the
   * driver has the flag `WATCHES_FIELD`.
   */
  struct race_list field;
  /**
   * The folder of the driver's data files, to be read only; null if it has none.
   */
  const char *data_folder;
  /**
   * An empty folder that the driver may write in, gone after the race; null if there is none.
   */
  const char *scratch_folder;
} race_setup;

/**
 * The shape of a segment's centre line.
 */
typedef struct race_stretch {
  /**
   * Its whole length, m; with limited visibility, only up to where the view ends.
   */
  double length;
  /**
   * One over its radius, 1/m: positive turning left, 0 on a straight or out of sight.
   */
  double curvature;
} race_stretch;

/**
 * An array that follows a situation in memory. Item `i` is `offset + i * stride` bytes after the
 * start of the situation, so it cannot be reached from a copy of the situation.
 */
typedef struct race_span {
  /**
   * The number of items.
   */
  uint32_t count;
  /**
   * Bytes from one item to the next.
   */
  uint32_t stride;
  /**
   * Bytes from the start of the situation to the first item.
   */
  uint64_t offset;
} race_span;

/**
 * The car at the start of a tick. Every driver sees the same moment. Only the car's centre counts
 * as being on or off the road.
 */
typedef struct race_situation {
  /**
   * The size of this struct, bytes.
   */
  uint32_t size;
  /**
   * Index of the segment that the car is in.
   */
  uint32_t segment;
  /**
   * Ticks since the start; 0 in the first call.
   */
  uint64_t tick;
  /**
   * Time since the start, s; negative in the countdown of TORCS's rules.
   */
  double time;
  /**
   * Position of the car's centre, m.
   */
  double x;
  /**
   * Position of the car's centre, m.
   */
  double y;
  /**
   * Velocity along x, m/s.
   */
  double vx;
  /**
   * Velocity along y, m/s.
   */
  double vy;
  /**
   * The direction of travel, rad, anticlockwise from x, within ±π. The nose points at
   * `heading + alpha`.
   */
  double heading;
  /**
   * Speed, m/s, never negative.
   */
  double speed;
  /**
   * Speed across the road, m/s, positive to the left.
   */
  double lateral_speed;
  /**
   * Speed along the road, m/s, negative when going the wrong way.
   */
  double forward_speed;
  /**
   * From the centre line, m, positive to the left.
   */
  double offset;
  /**
   * To the left edge of the road, m; negative beyond it.
   */
  double to_left;
  /**
   * To the right edge of the road, m; negative beyond it.
   */
  double to_right;
  /**
   * To the end of the segment, m along its centre line.
   */
  double to_end;
  /**
   * Lap distance, m, from 0 up to the track's length.
   */
  double distance;
  /**
   * The angle from the velocity to the nose, rad, positive to the left. For the point mass it is
   * what the last tick applied, after all limits.
   */
  double alpha;
  /**
   * Point mass: the speed of the tread that the last tick applied, after all limits, m/s.
   */
  double vc;
  /**
   * The last tick's acceleration along the path, m/s², negative when slowing.
   */
  double forward_acceleration;
  /**
   * The last tick's acceleration across the path, m/s², positive to the left.
   */
  double lateral_acceleration;
  /**
   * Point mass: the power that the last tick asked for, as a share of the engine's. Above 1 it
   * was cut back; negative is braking.
   */
  double power_request;
  /**
   * The power that the last tick delivered, as a share of the engine's; negative is braking.
   */
  double power;
  /**
   * Fuel on board, kg.
   */
  double fuel;
  /**
   * Damage points, a whole number. They add drag, and beyond the car's `max_damage` it retires.
   */
  double damage;
  /**
   * The segment that the car is in, and the three after it.
   */
  struct race_stretch ahead[4];
  /**
   * The latest lap time, s; 0 before the first.
   */
  double last_lap;
  /**
   * The best lap time, s; 0 before the first.
   */
  double best_lap;
  /**
   * When the car first crossed the line, s. This and the next two change a tick after a crossing.
   */
  double start_time;
  /**
   * Distance covered on a unit of fuel over the last three laps, m/kg; 0 before the first lap.
   */
  double fuel_mileage;
  /**
   * At the latest crossing, the time since the leader completed that lap, s; or, if negative, the
   * car's laps less the leader's.
   */
  double behind_leader;
  /**
   * How long boost would last from now, s; 0 in a race without it.
   */
  double boost;
  /**
   * Laps completed; -1 until the car first crosses the line.
   */
  int32_t laps_done;
  /**
   * The race distance less `laps_done`.
   */
  int32_t laps_to_go;
  /**
   * 1 in the tick in which a crossing of the line is counted, else 0.
   */
  uint32_t new_lap;
  /**
   * Rank after the last tick; 0 leads.
   */
  uint32_t position;
  /**
   * One of the `PIT_` phases.
   */
  uint32_t pit_phase;
  /**
   * 1 if a nearby car is straight ahead and within braking distance, else 0.
   */
  uint32_t dead_ahead;
  /**
   * Contacts so far, with cars, obstacles and barriers.
   */
  uint32_t contacts;
  /**
   * The car of the latest contact; -1 for an obstacle or barrier, or if there has been none.
   */
  int32_t contact_with;
  /**
   * 1 if in the latest contact the other car was the faster, else 0.
   */
  uint32_t was_hit;
  /**
   * Engine car: the gear engaged, or being shifted to: -1 is reverse, 0 neutral and 1 first.
   */
  int32_t gear;
  /**
   * Engine car: 1 while the engine speed is in the warning range, else 0.
   */
  uint32_t shift_warning;
  /**
   * Engine car: 1 while the engine is not running, else 0.
   */
  uint32_t stalled;
  /**
   * Engine car: engine speed, rpm.
   */
  double rpm;
  /**
   * Engine car: the speed of the tread at the front and at the rear, m/s, negative in reverse.
   */
  double wheel_speed[2];
  /**
   * Engine car: how fast the nose turns, rad/s, positive to the left.
   */
  double yaw_rate;
  /**
   * The `Nearby` cars within braking distance and 30.48 m more, nearest first.
   */
  struct race_span nearby;
  /**
   * Doubles, once asked for: the distance to the edge of the road, m, in directions 10° apart from
   * 90° right of the nose to 90° left of it. At most `RANGE_LIMIT`, or the visibility; 0 off the road.
   */
  struct race_span ranges;
  /**
   * With limited visibility, `RoadPoint`s at even steps from the car to the end of the view.
   */
  struct race_span road;
  /**
   * The share of the drag that other cars' slipstreams take away, from 0 to 1.
   */
  double slipstream;
  /**
   * Four wheels: the body's roll, rad, positive when the left side rises.
   */
  double roll;
  /**
   * Four wheels: the body's pitch, rad, positive when the nose dips.
   */
  double pitch;
  /**
   * Four wheels: the speed of each tread, m/s, negative in reverse, by `WHEEL_` index.
   */
  double wheel_speeds[RACE_WHEELS];
  /**
   * Four wheels: the force with which each tyre presses on the ground, N.
   */
  double wheel_loads[RACE_WHEELS];
  /**
   * Four wheels: each tyre's wear, from 0 when new to 1, where it stops growing.
   */
  double tyre_wear[RACE_WHEELS];
} race_situation;

/**
 * What a driver is and does. All text is UTF-8 and ends in a zero byte. The table and all that it
 * points to last as long as the library is loaded. No exception or panic may leave a function.
 */
typedef struct race_driver {
  /**
   * The size of this struct, bytes.
   */
  uint32_t size;
  /**
   * The `ABI_VERSION` that the driver was built with.
   */
  uint32_t abi_version;
  /**
   * The name shown in results.
   */
  const char *name;
  /**
   * Who wrote it; may be null.
   */
  const char *author;
  /**
   * One line about it; may be null.
   */
  const char *description;
  /**
   * The sum of the flags that apply, such as `DRIVES_POINT_MASS`.
   */
  uint32_t flags;
  /**
   * The car's colour as 0xRRGGBB; 0 lets the host choose.
   */
  uint32_t colour;
  /**
   * Its `Parameter`s.
   */
  struct race_list parameters;
  /**
   * Called once for each car before the start; the place to plan. What it writes to `state` is
   * passed to the other functions. `setup` and all that it points to last until `destroy`
   * returns. Returns a status; unless that is `OK`, nothing more is called. May be null.
   */
  int32_t (*create)(const struct race_setup *setup, void **state);
  /**
   * Called every tick unless the car is parked in its pit or retired: on any thread, but never on
   * two at once for one `state`. `controls` arrives zeroed but for its size. Both pointers expire
   * on return. Returns a status. May be null only in a driver that drives no circuit car.
   */
  int32_t (*drive)(void *state,
                   const struct race_situation *situation,
                   struct race_controls *controls);
  /**
   * Called once for each car after the race. May be null.
   */
  void (*destroy)(void *state);
  /**
   * Returns the table of an optional ability, such as "race.dragster/1", or null. May be null.
   */
  const void *(*get_extension)(const char *id);
} race_driver;

/**
 * The value of a parameter, or a private value from the driver's car setup.
 */
typedef struct race_value {
  /**
   * The name.
   */
  const char *name;
  /**
   * The value of a text or the name of a file; empty for a number. Never null.
   */
  const char *text;
  /**
   * The value of a number, in the parameter's own unit; else 0.
   */
  double number;
} race_value;

/**
 * What everybody may know about a car.
 */
typedef struct race_rival {
  /**
   * Position of its centre, m.
   */
  double x;
  /**
   * Position of its centre, m.
   */
  double y;
  /**
   * Velocity along x, m/s.
   */
  double vx;
  /**
   * Velocity along y, m/s.
   */
  double vy;
  /**
   * Lap distance, m, from 0 up to the track's length.
   */
  double distance;
  /**
   * From the centre line, m, positive to the left.
   */
  double offset;
  /**
   * Acceleration along its path, m/s², negative when slowing.
   */
  double forward_acceleration;
  /**
   * Acceleration across its path, m/s², positive to the left.
   */
  double lateral_acceleration;
  /**
   * Fuel on board, kg.
   */
  double fuel;
  /**
   * Its latest lap time, s; 0 before the first.
   */
  double last_lap;
  /**
   * Its best lap time, s; 0 before the first.
   */
  double best_lap;
  /**
   * The race time at which it last crossed the line, s; 0 before the first crossing.
   */
  double crossed_at;
  /**
   * Laps completed; -1 until it first crosses the line.
   */
  int32_t laps_done;
  /**
   * Its rank; 0 leads.
   */
  uint32_t position;
  /**
   * Index of the segment that it is in.
   */
  uint32_t segment;
  /**
   * Damage points.
   */
  uint32_t damage;
  /**
   * One of the `RIVAL_` states.
   */
  uint32_t state;
  /**
   * One of the `PIT_` phases.
   */
  uint32_t pit_phase;
  /**
   * 1 while it is in the pit lane, else 0.
   */
  uint32_t in_pit_lane;
  /**
   * 1 while it is about to rejoin from the pits, else 0.
   */
  uint32_t rejoining;
  /**
   * The direction of its nose, rad, anticlockwise from x, within ±π.
   */
  double yaw;
  /**
   * The length of its body, m.
   */
  double length;
  /**
   * The width of its body, m.
   */
  double width;
} race_rival;

/**
 * Another car close ahead or, with side vision, alongside. "Ahead" is the direction in which the
 * observer moves.
 */
typedef struct race_nearby {
  /**
   * How far its centre is ahead of the observer's, m.
   */
  double ahead;
  /**
   * How far its centre is to the left of the observer's, m.
   */
  double left;
  /**
   * Its velocity less the observer's, ahead, m/s: negative when the observer is catching up.
   */
  double ahead_speed;
  /**
   * Its velocity less the observer's, to the left, m/s.
   */
  double left_speed;
  /**
   * Its speed, m/s.
   */
  double speed;
  /**
   * Its speed across the road, m/s, positive to the left.
   */
  double lateral_speed;
  /**
   * From its centre to the left edge of the road, m; negative beyond it.
   */
  double to_left;
  /**
   * From its centre to the right edge of the road, m; negative beyond it.
   */
  double to_right;
  /**
   * The angle from its velocity to its nose, rad, positive to the left.
   */
  double alpha;
  /**
   * Its lap distance, m, from 0 up to the track's length.
   */
  double distance;
  /**
   * Its index.
   */
  uint32_t car;
  /**
   * Its laps completed. It races the observer for position unless this is below the observer's.
   */
  int32_t laps_done;
  /**
   * 1 if it is slowing by more than 1.524 m/s², else 0.
   */
  uint32_t braking;
  /**
   * 1 if it is about to rejoin from the pits, else 0.
   */
  uint32_t rejoining;
  /**
   * The angle from "ahead" to its nose, rad, positive to the left, within ±π.
   */
  double yaw;
  /**
   * The length of its body, m.
   */
  double length;
  /**
   * The width of its body, m.
   */
  double width;
} race_nearby;

/**
 * A point of the centre line within sight.
 */
typedef struct race_road_point {
  /**
   * How far along the centre line it is ahead of the car, m.
   */
  double ahead;
  /**
   * Position, m.
   */
  double x;
  /**
   * Position, m.
   */
  double y;
  /**
   * Height, m.
   */
  double z;
  /**
   * The direction of the road, rad, anticlockwise from x; not kept within ±π.
   */
  double heading;
  /**
   * The sharpest curvature from here to the next point, 1/m, positive turning left.
   */
  double curvature;
  /**
   * Banking, rad, positive where the left edge is the higher.
   */
  double banking;
  /**
   * The factor on grip on the road.
   */
  double friction;
  /**
   * To the left edge of the road, m, positive.
   */
  double to_left;
  /**
   * To the right edge of the road, m, positive.
   */
  double to_right;
  /**
   * The width of the verge, m: left, then right.
   */
  double verge[2];
  /**
   * The factor on grip on the verge: left, then right.
   */
  double verge_friction[2];
  /**
   * The stretch across the road that obstacles block from here to the next point, m from the centre
   * line, positive to the left: its right end, then its left. Both 0 if the road is clear.
   */
  double blocked[2];
  /**
   * The widest clear stretch within `blocked`, as in a gate, given likewise. Both 0 if there is none.
   */
  double opening[2];
} race_road_point;

/**
 * One side of a segment, from the centre line outwards: road, verge, grass, barrier. Each pair of
 * values is that at the segment's start and that at its end, with a linear change between.
 */
typedef struct race_side {
  /**
   * From the centre line to the edge of the road, m, positive.
   */
  double width[2];
  /**
   * The width of the verge, m: firm ground beyond the edge, which does not count as off the road.
   */
  double verge[2];
  /**
   * The factor on grip on the verge.
   */
  double verge_friction;
  /**
   * From the centre line to the barrier, m, positive; both 0 if there is none.
   */
  double barrier[2];
} race_side;

/**
 * A piece of road whose centre line has constant curvature.
 */
typedef struct race_segment {
  /**
   * The start of the centre line, m.
   */
  double x;
  /**
   * The start of the centre line, m.
   */
  double y;
  /**
   * The direction of the centre line at its start, rad, anticlockwise from x; not kept within ±π.
   */
  double heading;
  /**
   * The length of the centre line, m.
   */
  double length;
  /**
   * One over the radius of the centre line, 1/m: positive turning left, 0 on a straight.
   */
  double curvature;
  /**
   * The lap distance at its start, m; zero or negative for segment 0, which holds the line.
   */
  double distance;
  /**
   * The lap distance that it covers, m. On the main route this is its length; an alternative route
   * shares out the lap distance of the part that it replaces.
   */
  double span;
  /**
   * The left side.
   */
  struct race_side left;
  /**
   * The right side.
   */
  struct race_side right;
  /**
   * The factor on grip on the road; 1 on RARS's tracks.
   */
  double friction;
  /**
   * Rolling resistance of the road as a share of the load, added to an engine car's own.
   */
  double rolling_resistance;
  /**
   * The height of the centre line at the start and at the end, m. Only engine cars feel it.
   */
  double height[2];
  /**
   * Banking at the start and at the end, rad, positive where the left edge is the higher. Only
   * engine cars feel it.
   */
  double banking[2];
  /**
   * Index of the segment after it; at a fork, the one on the main route.
   */
  uint32_t next;
  /**
   * Index of the segment before it; where routes rejoin, the one on the main route.
   */
  uint32_t previous;
  /**
   * 0 on the main route, else one more than the index of its route.
   */
  uint32_t route;
  /**
   * Zero.
   */
  uint32_t reserved;
} race_segment;

/**
 * An alternative to a part of the main route. A car takes it by driving on to it.
 */
typedef struct race_route {
  /**
   * Index of the first main segment that it replaces, at whose start it forks off.
   */
  uint32_t fork;
  /**
   * Index of the main segment at whose start it rejoins; 0 if that is the end of the lap.
   */
  uint32_t rejoin;
  /**
   * Index of its own first segment.
   */
  uint32_t first;
  /**
   * The number of its segments, which follow each other in the list.
   */
  uint32_t count;
} race_route;

/**
 * A fixed box that cars can hit.
 */
typedef struct race_obstacle {
  /**
   * Position of its centre, m.
   */
  double x;
  /**
   * Position of its centre, m.
   */
  double y;
  /**
   * The direction of its length, rad, anticlockwise from x.
   */
  double heading;
  /**
   * Its length, m.
   */
  double length;
  /**
   * Its width, m.
   */
  double width;
  /**
   * The lap distance of its centre, m.
   */
  double distance;
  /**
   * From the centre line to its centre, m, positive to the left.
   */
  double offset;
  /**
   * Index of the segment that it stands on.
   */
  uint32_t segment;
  /**
   * That segment's `route`.
   */
  uint32_t route;
} race_obstacle;

/* A pointer to item `i` of a race_list, as in RACE_ITEM(race_segment, track->segments, 0). */
#define RACE_ITEM(type, list, i) \
    ((const type *)(const void *)((const char *)(list).items + (uint64_t)(i) * (list).stride))

/* The same for a race_span of the situation `s`, as in RACE_SPAN_ITEM(race_nearby, s, nearby, 0). */
#define RACE_SPAN_ITEM(type, s, span, i) \
    ((const type *)(const void *)((const char *)(s) + (s)->span.offset + (uint64_t)(i) * (s)->span.stride))

/* The one symbol that a driver's library exports. */
#ifdef __cplusplus
extern "C"
#endif
#ifdef _WIN32
__declspec(dllexport)
#elif defined(__GNUC__)
__attribute__((visibility("default")))
#endif
const race_driver *race_driver_entry(void);

#endif
