// Taking a photo in the page, or with the phone's camera app when the page cannot.
import { openCorrection } from "./correction-form.js";
import { lacksPosition, pictureUrl } from "./details.js";
import { notePhoto } from "./guide.js";
import { link } from "./link.js";
import { add, keep, newId, onChange } from "./photos.js";
import { destination } from "./picking.js";
import { jpegOf, thumbnailOf } from "./pictures.js";
import { localTime, readingNow, startSensors } from "./sensors.js";
import { statusOf } from "./status.js";
import { gettext } from "./text.js";
import { toast } from "./toast.js";

// iOS streams 640 × 480 unless it is asked for more, and its canvases hold 4096 × 4096 at most.
const LONGEST_SIDE_PX = 4096;
const BEST_VIDEO = { facingMode: "environment", width: { ideal: LONGEST_SIDE_PX }, height: { ideal: 3072 } };
const STILL_WAIT_MS = 6000;
const JUST_TAKEN_MS = 5 * 60_000;
const part = (id) => document.getElementById(id);
const [dialog, video] = [part("camera"), part("camera").querySelector("video")];
const told = new Map(); // This page's shots, and what has been said of each.
let hasCamera = Boolean(navigator.mediaDevices?.getUserMedia);

async function openCamera() {
  startSensors();
  if (!hasCamera) return part("camera-app").click();
  if (!dialog.open) dialog.showModal();
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ video: BEST_VIDEO });
    stopStream();
    video.srcObject = stream;
    if (!dialog.open) return stopStream();
    await video.play().catch(() => {});
    part("shutter").disabled = !video.srcObject;
  } catch {
    hasCamera = false;
    dialog.close();
    toast({
      tone: "warn",
      text: gettext("The page cannot use the camera. The button now opens your camera app."),
    });
    part("camera-app").click();
  }
}

function stopStream() {
  video.srcObject?.getTracks().forEach((track) => track.stop());
  video.srcObject = null;
  part("shutter").disabled = true;
}

/** The sensor's full picture, where the browser can take one. */
async function still() {
  const capture = new ImageCapture(video.srcObject.getVideoTracks()[0]);
  const { imageWidth, imageHeight } = await capture.getPhotoCapabilities();
  const taken = await capture.takePhoto(
    imageWidth?.max ? { imageWidth: imageWidth.max, imageHeight: imageHeight.max } : {},
  );
  if (taken.type === "image/jpeg") return taken;
  return jpegOf(await createImageBitmap(taken), LONGEST_SIDE_PX, 0.92);
}

async function shoot() {
  part("shutter").disabled = true;
  const reading = readingNow();
  navigator.vibrate?.(20);
  try {
    const frame = await createImageBitmap(video);
    const tooSlow = new Promise((resolve) => setTimeout(resolve, STILL_WAIT_MS));
    const jpeg =
      (await Promise.race([still().catch(() => null), tooSlow])) ??
      (await jpegOf(frame, LONGEST_SIDE_PX, 0.92));
    const thumbnail = await thumbnailOf(frame).catch(() => null);
    frame.close();
    const photo = await addShot(jpeg, await reading, { thumbnail });
    if (thumbnail) Object.assign(part("last-shot"), { src: pictureUrl(photo), hidden: false });
  } catch {
    toast({ tone: "bad", text: gettext("That photo could not be taken. Try again.") });
  }
  part("shutter").disabled = !video.srcObject;
}

async function addShot(file, reading, details) {
  const id = newId();
  const name =
    file.name ?? `photo-${reading.taken_at.slice(0, 19).replace(/[-:]/g, "").replace("T", "-")}.jpg`;
  const browser = { ...reading, task: notePhoto(id, reading) };
  const photo = add(file, { ...destination(), ...details, id, name, browser, isShot: true });
  told.set(photo, "");
  navigator.storage?.persist?.();
  await keep(photo);
  return photo;
}

/** The volunteer may have walked on since the shutter, so the place is theirs to pin. */
async function takeFromCameraApp({ target }) {
  const [file] = target.files;
  target.value = "";
  if (!file) return;
  const isJustTaken = Math.abs(Date.now() - file.lastModified) < JUST_TAKEN_MS;
  await addShot(file, isJustTaken ? { taken_at: localTime(new Date(file.lastModified)) } : {}, {});
}

/** Says where a shot stands, up to its first outcome. Later changes would pass for the next shot's. */
function tell(photo) {
  if (!told.has(photo) || photo.isTold) return;
  const hasNews = photo.row || photo.aside || photo.entry.refusal || (link.isDown && !photo.isSending);
  if (!hasNews) return;
  const status = statusOf(photo);
  photo.isTold = Boolean(photo.row?.advice) && photo.row.outcome !== "pending";
  if (status.text !== told.get(photo)) toast(status);
  told.set(photo, status.text);
  askForPins();
}

/** The latest shot with no position is asked about at once; the others wait in My photos. */
function askForPins() {
  if (document.querySelector("dialog[open]")) return;
  const unplaced = [...told.keys()].filter(
    (photo) => told.get(photo) && lacksPosition(photo) && !photo.isAskedFor,
  );
  unplaced.forEach((photo) => (photo.isAskedFor = true));
  openCorrection(unplaced.slice(-1));
}

export function prepareCamera() {
  part("take-photo").onclick = openCamera;
  part("shutter").onclick = shoot;
  part("camera-app").onchange = takeFromCameraApp;
  dialog.onclose = () => {
    stopStream();
    askForPins();
  };
  // Phones take the camera away from a page in the background.
  document.addEventListener(
    "visibilitychange",
    () => dialog.open && (document.hidden ? stopStream() : openCamera()),
  );
  onChange(tell);
}
