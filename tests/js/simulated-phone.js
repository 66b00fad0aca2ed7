// Simulated orientation events. A pose is built from plain rotations, so it shares no maths with the compass.
const RADIANS = Math.PI / 180;
const wrapped = (degrees) => ((degrees % 360) + 360) % 360;
const times = (a, b) => a.map((row) => b.map((_, j) => row.reduce((sum, each, k) => sum + each * b[k][j], 0)));

function about(axis, degrees) {
  const [c, s] = [Math.cos(degrees * RADIANS), Math.sin(degrees * RADIANS)];
  return axis === "x" ? [[1, 0, 0], [0, c, -s], [0, s, c]] : [[c, -s, 0], [s, c, 0], [0, 0, 1]];
}

/** The phone's axes as columns, in east, north and up. `pitch` −90 lies flat; `roll` 90 is landscape. */
function rotation({ heading, pitch = 0, roll = 0 }) {
  return times(times(about("z", -heading), about("x", 90 + pitch)), about("z", roll));
}

/** Z-X-Y angles in the W3C's ranges: beta within ±180, gamma within ±90. */
function anglesOf(m) {
  const sign = m[2][2] < 0 ? -1 : 1;
  const level = Math.hypot(m[2][0], m[2][2]);
  const [alpha, gamma] = level < 1e-9
    ? [Math.atan2(m[1][0], m[0][0]), 0]
    : [Math.atan2(-sign * m[0][1], sign * m[1][1]), Math.atan2(-sign * m[2][0], sign * m[2][2])];
  return { alpha: wrapped(alpha / RADIANS), beta: Math.atan2(m[2][1], sign * level) / RADIANS, gamma: gamma / RADIANS };
}

const bearing = (east, north) => wrapped(Math.atan2(east, north) / RADIANS);
const topEdge = (m) => bearing(m[0][1], m[1][1]);
const camera = (m) => bearing(-m[0][2], -m[1][2]);

/** Apple documents the heading only for a flat phone. These are the things that it may mean for others. */
export const APPLE_HEADINGS = {
  "the top edge": topEdge,
  "the camera, once raised": (m) => (m[2][2] > 0.7 ? topEdge(m) : camera(m)),
  "the top edge, as if laid flat": (m) => bearing(m[0][1] - m[1][0], m[0][0] + m[1][1]),
};

export const androidEvent = (pose) => ({ ...anglesOf(rotation(pose)), absolute: true, timeStamp: 0 });

/** `zeroDeg` is where Safari's alpha happens to start. `compassPose` is the pose that its heading has got to. */
export function iphoneEvent(pose, { zeroDeg, timeStamp, meaning = topEdge, compassPose = pose }) {
  return {
    ...anglesOf(rotation({ ...pose, heading: pose.heading - zeroDeg })),
    webkitCompassHeading: meaning(rotation(compassPose)),
    webkitCompassAccuracy: 10,
    timeStamp,
  };
}
