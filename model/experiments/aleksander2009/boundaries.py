"""The prediction that, under local wiring, high Φ follows the boundaries of a mosaic."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...arrays import Array, Floats, Pixels
from ...attractors.fragments import fragment_map
from ...integration.phi_map import MeasureName, phi_map
from ...jobs import Job, Progress
from ...network.network import Network
from ..findings import Claim, Conditions, Evidence, Findings, Strip
from ..intervals import above, mean_interval, mean_text
from ..runner import Runner, Stage

_SIDE = 2
_STRIDE = 4  # At effort 1. From effort 4, the sets tile the layer.
_LEAST_AUC = 0.6
_NAMES: dict[MeasureName, str] = {"2008": "Φ", "iit4": "φ_s"}
_METHOD = """Each of {count} runs from noise ends in a mosaic, on 98×98 neurons that read 5×5 \
patches. Its memories are all black and all white, as in the paper's Figure 7. Sets of 2×2 neurons \
are measured every {stride} neurons; a set straddles a boundary if it lies in two fragments. The \
AUC is the chance that a straddling set has more than another, so 0.5 is no relation.

For Φ, the neurons outside a set are noise, so it depends on the set's own state and training \
alone. For φ_s they are held as they are. Larger or scattered sets are not searched."""


@dataclass(frozen=True, eq=False)
class _Mosaic:
    """`straddles` and each measure's `bits` have an entry for each set."""

    state: Pixels
    straddles: Array
    bits: dict[MeasureName, Floats]


def prediction(conditions: Conditions) -> Job[Findings]:
    count = conditions.scaled(6, 4)
    stride = int(np.clip(_STRIDE / sqrt(conditions.effort), _SIDE, 7))
    runner = Runner(conditions, len(_NAMES) * (count + count // 2))
    plain = yield from _mosaics(runner, runner.network("2b-bw-5", memories=None), count, stride)
    pictured = yield from _mosaics(runner, runner.network("2b-5"), count // 2, stride)
    claims = [
        Claim(
            f"Under local wiring, small sets of high {name} follow the mosaic's boundaries",
            "predicted",
            f"the AUC is over {_LEAST_AUC}",
            _follows(plain, measure, own=True),
            "With the boundaries of the other runs",
            _follows(plain, measure, own=False),
            f"With pictures as memories, {_follows(pictured, measure, own=True).measured}.",
        )
        for measure, name in _NAMES.items()
    ]
    figures = [_maps("Black and white", plain[0]), _maps("Pictures", pictured[0])]
    method = _METHOD.format(count=count, stride=stride)
    yield Progress(1, 1, Findings("Φ along boundaries", method, claims, figures))


def _mosaics(runner: Runner, network: Network, count: int, stride: int) -> Stage[list[_Mosaic]]:
    mosaics = []
    for number in range(count):
        run, bits = network.start(number=number), {}
        run.settle()
        for measure in _NAMES:
            job = phi_map.job(network, run.state, side=_SIDE, stride=stride, measure=measure)
            # Rounded, so that sets with equal values tie.
            bits[measure] = (yield from runner.do(job)).values.round(9)
        sets = sliding_window_view(fragment_map(network, run.state), (_SIDE, _SIDE))
        mosaics.append(_Mosaic(run.state, np.ptp(sets[::stride, ::stride], axis=(2, 3)) > 0, bits))
    return mosaics


def _follows(mosaics: list[_Mosaic], measure: MeasureName, own: bool) -> Evidence:
    """Against each mosaic's own boundaries, or else against those of all the others."""
    from sklearn.metrics import roc_auc_score

    aucs, on, off = [], [], []
    for mosaic in mosaics:
        marks = np.array([each.straddles for each in mosaics if (each is mosaic) == own])
        bits = np.broadcast_to(mosaic.bits[measure], marks.shape)
        marks, bits = marks[~np.isnan(bits)], bits[~np.isnan(bits)]
        if marks.any() and not marks.all():
            aucs.append(roc_auc_score(marks, bits))
            on.append(bits[marks].mean())
            off.append(bits[~marks].mean())
    if not aucs:
        return Evidence("no run has a boundary", None)
    return Evidence(
        f"{np.mean(on):.3f} bits across a boundary and {np.mean(off):.3f} elsewhere, an AUC of "
        f"{mean_text(aucs)}",
        above(mean_interval(aucs), _LEAST_AUC),
    )


def _maps(title: str, mosaic: _Mosaic) -> Strip:
    pictures = [("the mosaic", mosaic.state), ("straddling sets", mosaic.straddles)]
    for measure, name in _NAMES.items():
        bits = np.nan_to_num(mosaic.bits[measure])
        pictures.append((f"{name}, 0 to {bits.max():.2f}", bits / (bits.max() or 1)))
    return Strip(title, [(name, (255.0 * each).astype(np.uint8)) for name, each in pictures], True)
