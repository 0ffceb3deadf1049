"""Views of attractors and of effective information."""

from collections.abc import Sequence
from math import nan

from ...attractors.attractor import Attractor
from ...attractors.balance import Balance
from ...attractors.binding import Binding
from ...attractors.census import Census
from ...attractors.net_ei import NetEi
from ...one_step.ei import OneStep
from ...plots.charts import Bars, Chart, bar_chart
from ...plots.view import Captioned, Columns, View, attributes
from ...result import view_of
from ...wording import counted
from .networks import greys

_MOST_DRAWN = 16


def _columns(attractors: Sequence[Attractor]) -> Columns:
    return {
        **attributes(attractors, "name", "kind", "runs", "share", "ei"),
        "ei_low": [each.ei_interval[0] for each in attractors],
        "ei_high": [each.ei_interval[1] for each in attractors],
        **attributes(attractors, "lower_bound"),
    }


def _chart(title: str, attractors: Sequence[Attractor]) -> Chart:
    names, shares = [each.name for each in attractors], [each.share for each in attractors]
    intervals = [each.share_interval for each in attractors]
    return bar_chart(title, "share of runs", names, shares, intervals)


def _picture(attractor: Attractor) -> Captioned:
    return f"{attractor.name}, {attractor.share:.1%}", greys(attractor.state)


@view_of.register
def _attractor(attractor: Attractor) -> View:
    return View(
        f"{attractor.name}, {attractor.share:.1%} of the runs, ei {attractor.ei_text}",
        lambda: _columns([attractor]),
        pictures=lambda: [_picture(attractor)],
        tabulated=False,
    )


@view_of.register
def _census(census: Census) -> View:
    ei = f"mean ei {census.mean_ei_text}"
    unsettled = f", {census.unsettled:,} unsettled" * bool(census.unsettled)
    return View(
        f"{counted(census.runs, 'run')}{unsettled}, {counted(census.distinct, 'attractor')}, {ei}",
        lambda: _columns(census.attractors),
        lambda: [_chart(f"The commonest attractors: {ei}", census.commonest(_MOST_DRAWN))],
        lambda: map(_picture, census.commonest(_MOST_DRAWN + 1)),
    )


@view_of.register
def _balance(balance: Balance) -> View:
    before, after, names = balance.before, balance.after, balance.description.names
    shares = {"before": before.basins / before.runs, "after": after.basins / after.runs}
    bars = [
        Bars(when, [k + shift for k in range(len(names))], shares[when], 0.4, colour=ink)
        for when, shift, ink in (("before", -0.2, 7), ("after", 0.2, 1))
    ]
    return View(
        balance.obstacle or f"mean ei from {before.mean_ei_text} to {after.mean_ei_text}",
        lambda: {"memory": names, **shares},
        lambda: [Chart("Basins", bars, y_label="share of runs", x_names=names)],
        view_of(balance.description).pictures,
    )


@view_of.register
def _binding(binding: Binding) -> View:
    pairs = binding.pairs
    return View(
        f"mutual information {binding.mutual_information_text}, "
        f"{counted(len(binding.mismatched), 'mismatched pair')}",
        lambda: {
            "one": [pair.sides[0] for pair in pairs],
            "other": [pair.sides[1] for pair in pairs],
            **attributes(pairs, "matched", "runs", "share"),
        },
        lambda: [binding.chart()],
        lambda: ((pair.name, greys(pair.example.state)) for pair in pairs),
    )


@view_of.register
def _net_ei(net: NetEi) -> View:
    low, high = net.interval
    return View(
        str(net),
        lambda: {"ei": [net.ei], "low": [low], "high": [high], "coins": [net.coins]},
        lambda: [bar_chart(f"Net ei: {net}", "bits", ["net ei"], [net.ei], [net.interval])],
    )


@view_of.register
def _one_step(step: OneStep) -> View:
    ei, low, high = (nan if bits is None else bits for bits in (step.ei, step.low, step.high))
    return View(
        str(step),
        lambda: attributes([step], "kind", "ei", "low", "high", "coins"),
        lambda: [bar_chart(f"ei of one step: {step}", "bits", ["ei"], [ei], [(low, high)])],
    )
