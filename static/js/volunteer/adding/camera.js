// Taking a photo in the page, or with the phone's camera app when the page cannot.
import { byId } from "../../shared/dom.js";
import { toast } from "../../shared/toast.js";
import { localTime, pause } from "../clock.js";
import { readingNow, startSensors } from "../guidance/sensors.js";
import { pictureUrl, setPicture } from "../my-photos/thumbnails.js";
import { jpegOf, thumbnailOf } from "../pictures.js";
import { openSheet } from "../sheets.js";
import { gettext } from "../text.js";
import { addShot, askForPin } from "./shots.js";

// iOS streams 640 × 480 unless it is asked for more, and its canvases hold 4096 × 4096 at most.
const LONGEST_SIDE_PX = 4096;
const BEST_VIDEO = { facingMode: "environment", width: { ideal: LONGEST_SIDE_PX }, height: { ideal: 3072 } };
const JPEG_QUALITY = 0.92;
const STILL_WAIT_MS = 6000;
const JUST_TAKEN_MS = 5 * 60_000;
const dialog = byId("camera");
const video = dialog.querySelector("video");
const shutter = byId("shutter");
let hasCamera = Boolean(navigator.mediaDevices?.getUserMedia);

async function openCamera() {
  startSensors();
  if (!hasCamera) return byId("camera-app").click();
  openSheet(dialog);
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ video: BEST_VIDEO });
    stopStream();
    video.srcObject = stream;
    if (!dialog.open) return stopStream();
    await video.play().catch(() => {});
    shutter.disabled = !video.srcObject;
  } catch {
    hasCamera = false;
    dialog.close();
    toast({ tone: "warn", text: gettext("The page cannot use the camera. The button now opens your camera app.") });
    byId("camera-app").click();
  }
}

function stopStream() {
  video.srcObject?.getTracks().forEach((track) => track.stop());
  video.srcObject = null;
  shutter.disabled = true;
}

/** The sensor's full picture. It fails in a browser that has no ImageCapture. */
async function takeStill() {
  const capture = new ImageCapture(video.srcObject.getVideoTracks()[0]);
  const { imageWidth, imageHeight } = await capture.getPhotoCapabilities();
  const largest = imageWidth?.max ? { imageWidth: imageWidth.max, imageHeight: imageHeight.max } : {};
  const taken = await capture.takePhoto(largest);
  if (taken.type === "image/jpeg") return taken;
  return jpegOf(await createImageBitmap(taken), LONGEST_SIDE_PX, JPEG_QUALITY);
}

async function shoot() {
  shutter.disabled = true;
  const reading = readingNow();
  navigator.vibrate?.(20);
  try {
    const frame = await createImageBitmap(video);
    const still = await Promise.race([takeStill().catch(() => null), pause(STILL_WAIT_MS)]);
    const jpeg = still ?? (await jpegOf(frame, LONGEST_SIDE_PX, JPEG_QUALITY));
    const thumbnail = await thumbnailOf(frame).catch(() => null);
    frame.close();
    setPicture(byId("last-shot"), pictureUrl(await addShot(jpeg, await reading, thumbnail)));
  } catch {
    toast({ tone: "bad", text: gettext("That photo could not be taken. Try again.") });
  }
  shutter.disabled = !video.srcObject;
}

/** The volunteer may have walked on since the shutter, so the place is theirs to pin. */
function takeFromCameraApp({ target }) {
  const [file] = target.files;
  target.value = "";
  if (!file) return;
  const isJustTaken = Math.abs(Date.now() - file.lastModified) < JUST_TAKEN_MS;
  addShot(file, isJustTaken ? { taken_at: localTime(new Date(file.lastModified)) } : {});
}

export function prepareCamera() {
  byId("take-photo").onclick = openCamera;
  byId("camera-app").onchange = takeFromCameraApp;
  shutter.onclick = shoot;
  dialog.onclose = () => {
    stopStream();
    askForPin();
  };
  // Phones take the camera away from a page in the background.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) stopStream();
    else if (dialog.open) openCamera();
  });
}
