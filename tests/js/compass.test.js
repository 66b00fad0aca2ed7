import assert from "node:assert/strict";
import { test } from "node:test";
import { Compass } from "../../static/js/volunteer/guidance/compass.js";
import { androidEvent, APPLE_HEADINGS, iphoneEvent } from "./simulated-phone.js";

const STEP_MS = 20;
const READING = { heading: 70, pitch: -60, roll: 4 }; // As a phone is held to read the map.
const POSES = [0, 37, 180, 271, 359].flatMap((heading) =>
  [-80, -50, -20, -3, 0, 3, 20, 50, 80].flatMap((pitch) =>
    [0, 2, -5, 45, 88, 90, 180, -90].map((roll) => ({ heading, pitch, roll }))));

function assertNear(actual, wanted, limit, pose) {
  const off = Math.abs(((actual - wanted + 540) % 360) - 180);
  assert.ok(actual !== null && off <= limit, `${actual}° for ${wanted}° in ${JSON.stringify(pose)}`);
}

function iphone(options = {}) {
  const compass = new Compass();
  const phone = { compass, zeroDeg: 123, timeStamp: 0, ...options };
  phone.hold = (pose, ms, overrides = {}) => {
    for (const end = phone.timeStamp + ms; phone.timeStamp < end; phone.timeStamp += STEP_MS) {
      compass.takeEvent({ ...iphoneEvent(pose, phone), ...overrides });
    }
  };
  return phone;
}

test("absolute angles give the camera's heading and pitch in every pose", () => {
  for (const pose of POSES) {
    const compass = new Compass();
    compass.takeEvent(androidEvent(pose));
    assertNear(compass.camera.headingDeg, pose.heading, 0.01, pose);
    assertNear(compass.camera.pitchDeg, pose.pitch, 0.01, pose);
  }
});

for (const [name, meaning] of Object.entries(APPLE_HEADINGS)) {
  test(`an iPhone is right in every pose, if Apple's heading is ${name}`, () => {
    for (const [at, pose] of POSES.entries()) {
      const phone = iphone({ meaning, zeroDeg: (at * 47) % 360 });
      phone.hold(READING, 1000);
      phone.hold(pose, 500);
      assertNear(phone.compass.camera.headingDeg, pose.heading, 5, pose);
      assertNear(phone.compass.camera.pitchDeg, pose.pitch, 0.01, pose);
    }
  });
}

test("an iPhone that has never been flat gives a pitch, no heading, and asks to be levelled", () => {
  const { compass, hold } = iphone();
  hold({ heading: 90, pitch: 5 }, 2000);
  assert.deepEqual([compass.camera.headingDeg, compass.facingDeg(0), compass.needsLevelling], [null, null, true]);
  assertNear(compass.camera.pitchDeg, 5, 0.01);
  hold(READING, 100);
  assert.equal(compass.needsLevelling, false);
});

test("an iPhone lying face down teaches nothing", () => {
  const { compass, hold } = iphone();
  hold({ heading: 90, pitch: 85 }, 2000);
  assert.equal(compass.camera.headingDeg, null);
});

test("Safari's 0 with accuracy −1 is not north, and levelling would not help", () => {
  const { compass, hold } = iphone();
  hold(READING, 1000, { webkitCompassHeading: 0, webkitCompassAccuracy: -1 });
  assert.deepEqual([compass.camera.headingDeg, compass.needsLevelling], [null, false]);
});

test("noise on both sides of north averages to north", () => {
  const { compass, hold } = iphone({ zeroDeg: 0 });
  for (let step = 0; step < 100; step += 1) {
    hold({ heading: 0, pitch: -90 }, STEP_MS, { webkitCompassHeading: step % 2 ? 352 : 8 });
  }
  assertNear(compass.facingDeg(0), 0, 1);
});

test("a heading that trails a quick turn does not spoil the shot after it", () => {
  const phone = iphone();
  phone.hold(READING, 2000);
  for (let turn = 0; turn <= 180; turn += 2) {
    phone.compassPose = { ...READING, heading: READING.heading + Math.max(0, turn - 40) };
    phone.hold({ ...READING, heading: READING.heading + turn }, STEP_MS);
  }
  phone.hold({ heading: 250 }, 100);
  assertNear(phone.compass.camera.headingDeg, 250, 4);
});

test("drift is followed while the phone is flat, and north is given up after long upright", () => {
  const phone = iphone();
  phone.hold(READING, 1000);
  phone.zeroDeg += 20;
  phone.hold(READING, 6000);
  phone.hold({ heading: 10 }, 240_000);
  assertNear(phone.compass.camera.headingDeg, 10, 1);
  phone.hold({ heading: 10 }, 70_000);
  assert.deepEqual([phone.compass.camera.headingDeg, phone.compass.needsLevelling], [null, true]);
});

test("a flat phone faces where the top of its screen points", () => {
  for (const roll of [0, 90, -90, 180]) {
    const pose = { heading: 200, pitch: -88, roll };
    const [android, apple] = [new Compass(), iphone()];
    android.takeEvent(androidEvent(pose));
    apple.hold(pose, 200);
    for (const compass of [android, apple.compass]) assertNear(compass.facingDeg(roll), 200, 0.1, pose);
  }
});

test("relative angles are ignored, and a device with no sensor has no heading", () => {
  const compass = new Compass();
  compass.takeEvent(androidEvent({ heading: 30 }));
  compass.takeEvent({ ...androidEvent({ heading: 200 }), absolute: false });
  assertNear(compass.camera.headingDeg, 30, 0.01);
  compass.takeEvent({ alpha: null, beta: null, gamma: null, absolute: true });
  assert.deepEqual(compass.camera, { headingDeg: null, pitchDeg: null });
});
