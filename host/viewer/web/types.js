// What the host sends. Units are SI, and cars are given by their index on the grid.

/** @typedef {[number, number]} Pair */
/** @typedef {[number, number, number]} Point A place in the world, with its height last. */
/** @typedef {Pair | Point} Place Either, where the height does not matter. */

/**
 * One side of a segment. Each pair holds the values at its start and at its end.
 * @typedef {{width: Pair, verge: Pair, verge_friction: number, barrier: Pair}} Side
 */

/**
 * A piece of road of constant curvature, from the pose `x`, `y`, `heading` on.
 * @typedef {object} Segment
 * @property {number} x
 * @property {number} y
 * @property {number} heading
 * @property {number} length
 * @property {number} curvature Positive turning left.
 * @property {number} distance The lap distance at its start.
 * @property {Side} left
 * @property {Side} right
 * @property {number} friction
 * @property {Pair} height That of the centre line at its start and at its end.
 * @property {Pair} banking Likewise; positive where the left edge is the higher.
 * @property {number} route 0 on the main route.
 */

/**
 * Places are lap distances, `side` is 1 on the left, and `lane_offset` is from the road's edge.
 * @typedef {Record<"entry" | "lane_start" | "lane_end" | "exit" | "side" | "lane_offset", number>} Pits
 */

/**
 * @typedef {object} Track
 * @property {string} name
 * @property {number} length
 * @property {Segment[]} segments The main route's come first.
 * @property {[Pair, Pair][]} barriers
 * @property {Pair[][]} obstacles The corners of each.
 * @property {Pits | null} pits
 */

/**
 * @typedef {Record<"cylinders" | "gears" | "maxRpm" | "warningRpm" | "steerLock", number> & {winged: boolean}} Engine
 */

/**
 * @typedef {object} Car
 * @property {string} name Its driver's.
 * @property {number} colour 0xRRGGBB.
 * @property {string} model
 * @property {number} length
 * @property {number} width
 * @property {number} tank
 * @property {number} maxDamage
 * @property {number} weight In newtons.
 * @property {boolean} tyresWear
 * @property {Engine | null} engine Null for the point mass.
 */

/**
 * What never changes in a race.
 * @typedef {object} Scene
 * @property {Track} track
 * @property {Car[]} cars
 * @property {number} laps
 * @property {string} stage
 * @property {number} boost How long a full reserve lasts; 0 in a race without boost.
 * @property {number} chunkTicks
 * @property {{name: keyof Frame, step: number, smooth: boolean}[]} columns
 * @property {number[]} grid The bytes of the cars' frames on the grid, for a race that has no tick yet.
 */

/**
 * From `tick` on, which is at `time`, each tick lasts `length`.
 * @typedef {{tick: number, time: number, length: number}} Stretch
 */

/**
 * A car at one moment.
 * @typedef {object} Frame
 * @property {number} x
 * @property {number} y
 * @property {number} progress Lap distance, growing for the whole race.
 * @property {number} yaw The direction of the nose.
 * @property {number} speed
 * @property {number} steer Positive to the left: a share of the lock, or the point mass's `alpha`.
 * @property {number} pedal From -1, full brake, to 1, full throttle.
 * @property {number} slip The angle from the velocity to the nose.
 * @property {number} rpm
 * @property {number} wobble What the ear adds to `rpm` after a shift.
 * @property {number} roll Against the road; positive when the left side rises.
 * @property {number} pitch Against the road; positive when the nose dips.
 * @property {number} shake How far the springs or the engine's rumble lift the body.
 * @property {number} gap Seconds behind the leader or, if negative, laps; metres while it is `untimed`.
 * @property {number} segment The index of the one that it is in.
 * @property {number} flags The sum of its `Flag`s.
 * @property {number} fuel
 * @property {number} boost Seconds in reserve.
 * @property {number} gear -1 is reverse and 0 neutral.
 * @property {number} position 0 leads.
 * @property {number} laps Completed; -1 until it first crosses the line.
 * @property {number} damage
 * @property {number} loadFrontLeft In newtons. Only a four-wheel car has these four and `wear`.
 * @property {number} loadFrontRight
 * @property {number} loadRearLeft
 * @property {number} loadRearRight
 * @property {number} wear That of the most worn tyre, from 0 to 1.
 */

/**
 * Something that happened. Which fields it has depends on its kind.
 * @typedef {object} Moment
 * @property {"lap" | "shortcut" | "contact" | "pit_stop" | "gesture" | "reaction" | "finished"
 *   | "retired" | "pass" | "off_road" | "lead" | "log"} kind
 * @property {number} tick
 * @property {number} car
 * @property {number | null} [other]
 * @property {number} [time] A lap's.
 * @property {number} [lap] Its number, from 1.
 * @property {boolean} [isFastest] Whether it beat every earlier lap. The page finds this.
 * @property {number} [speed_mps] A contact's.
 * @property {number} [position] The place that a pass gained, from 1.
 * @property {number} [gesture]
 * @property {string} [reason]
 * @property {string} [text]
 */

/**
 * A line of the result, as `--json` prints it.
 * @typedef {object} CarResult
 * @property {number} position
 * @property {number} grid
 * @property {string | null} reason
 * @property {string | null} detail
 * @property {number} laps
 * @property {number | null} best_lap_s
 * @property {number} total_time_s
 * @property {number} pit_stops
 */

/**
 * What is new in a film.
 * @typedef {object} News
 * @property {Scene | null} scene Only the first time.
 * @property {number} ticks How many it has now.
 * @property {Stretch[]} clock
 * @property {Moment[]} moments
 * @property {number} lastingBytes The size of the part `lasting`.
 * @property {{hash: string, cars: CarResult[]} | null} outcome
 * @property {boolean} stopped Whether the outcome is of a race that did not reach its end.
 * @property {string | null} warning
 */

/**
 * @typedef {object} Bulletin
 * @property {number} run The run that the news is of.
 * @property {number} latest The newest run.
 * @property {boolean} paced Whether the newest runs by the clock, and not as fast as it goes.
 * @property {number | null} human The car that a person drives in the newest.
 * @property {string} notice
 * @property {News | null} news Null if there is no such run.
 */

/**
 * The way from an exported page back to its site.
 * @typedef {{href: string, label: string}} Link
 */

export {};
