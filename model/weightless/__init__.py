"""Networks of weightless neurons: wiring, lessons, stepping and settling."""
