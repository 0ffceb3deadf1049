"""The pictures, presets and icons that ship with iconlab."""

from pathlib import Path

RESOURCES = Path(__file__).parent
