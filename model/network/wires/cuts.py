"""Which wires the cuts stop.

Each possible wire has a random number of its own, and passes a cut whose share is above that. So
a wire that passes at one share passes at every greater share.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Array, Floats
from ...kernels.compiling import inlined, lowest_bit
from ...kernels.hashing import Stream, mix, step_key
from ..description import Description


class Cuts(NamedTuple):
    """Bits 2k and 2k + 1 of a neuron's `zones` say whether it lies in the two regions of cut k.

    A wire crosses a cut where its source's `zones` share a bit with its reader's `facing`. `closed`
    has the bits of the cuts that pass nothing, and `shares` has each bit's share.
    """

    zones: Array
    facing: Array
    closed: int
    shares: Floats
    key: np.uint64


def cuts_of(description: Description) -> Cuts:
    zones, shares = np.zeros(description.size, np.uint32), list[float]()
    for cut in description.wiring.cuts:
        for region in (cut.one, cut.other) if cut.share < 1 else ():
            zones[region.slices(description.size)] |= np.uint32(1 << len(shares))
            shares.append(cut.share)
    flat = zones.ravel()
    return Cuts(
        flat,
        (flat & 0x55555555) << 1 | (flat & 0xAAAAAAAA) >> 1,
        sum(1 << bit for bit, share in enumerate(shares) if not share),
        np.array(shares),
        np.uint64(step_key(description.seed, -Stream.CUTS.value, 0)),
    )


@inlined
def is_cut(cuts: Cuts, reader: int, source: int) -> bool:
    if not cuts.facing[reader]:
        return False
    crossed, share = np.uint64(cuts.facing[reader] & cuts.zones[source]), 1.0
    while crossed:
        share = min(share, cuts.shares[lowest_bit(crossed)])
        crossed &= crossed - np.uint64(1)
    draw = mix(cuts.key ^ np.uint64(reader) << np.uint64(32) ^ np.uint64(source))
    return bool((draw >> np.uint64(11)) >= share * 2.0**53)
