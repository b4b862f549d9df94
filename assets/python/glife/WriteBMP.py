"""Writes a picture as a BMP file."""

from __future__ import annotations

import struct


def WriteBMP(pixels: list[list[tuple[int, int, int]]], filename: str) -> None:
    """`pixels` has rows of (red, green, blue), from the top down."""
    width = len(pixels[0])
    padding = bytes(-3 * width % 4)
    data = b"".join(b"".join(bytes(reversed(pixel)) for pixel in row) + padding for row in reversed(pixels))
    file_header = struct.pack("<2sIII", b"BM", 54 + len(data), 0, 54)
    image_header = struct.pack("<IiiHHIIiiII", 40, width, len(pixels), 1, 24, 0, len(data), 0, 0, 0, 0)
    with open(filename, "wb") as file:
        file.write(file_header + image_header + data)
