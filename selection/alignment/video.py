"""Frames as H.264 in MP4, which every browser plays."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

import av
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc
from PIL import Image, ImageDraw

from selection.alignment.geometry import Size
from selection.alignment.pace import frames_per_second

LONG_SIDE_PX = 1920


def write_video(
    path: Path,
    frames: Iterable[tuple[Image.Image, str]],
    size: Size,
    count: int,
    comment: str = "",
) -> None:
    """Each of about `count` frames comes with a caption, such as its date."""
    # The prefix keeps a name with a colon from being read as a URL.
    with av.open(f"file:{path}", "w", "mp4", options={"movflags": "+faststart"}) as video:
        video.metadata["comment"] = comment
        options = {"preset": "veryfast", "crf": "22"}
        stream = video.add_stream("libx264", frames_per_second(count), options)
        codec = stream.codec_context
        (codec.width, codec.height), codec.pix_fmt = size, "yuv420p"
        # Untagged, each browser would guess the colours from the size.
        codec.colorspace, codec.color_range = Colorspace.ITU709, ColorRange.MPEG
        codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.IEC61966_2_1
        for image, caption in frames:
            frame = av.VideoFrame.from_image(_captioned(image.resize(size), caption))
            video.mux(stream.encode(frame.reformat(format="yuv420p", dst_colorspace="ITU709")))
        video.mux(stream.encode())


def caption_of(taken_at: datetime | None, *, with_time: bool = False) -> str:
    if taken_at is None:
        return ""
    return f"{taken_at.day} {taken_at:%b %Y}" + (f", {taken_at:%H:%M}" if with_time else "")


def _captioned(image: Image.Image, caption: str) -> Image.Image:
    height_px = max(12, image.height // 24)
    ImageDraw.Draw(image).text(
        (height_px * 0.6, image.height - height_px * 0.6),
        caption,
        fill="white",
        anchor="ls",
        font_size=height_px,
        stroke_width=max(1, height_px // 12),
        stroke_fill="black",
    )
    return image
