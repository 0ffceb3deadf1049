"""What each result shows. To add one, derive it from Result and register its view here."""

from . import attractors, files, float_entropy, geometry, integration, networks  # noqa: F401
