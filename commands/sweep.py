"""iconlab sweep: measure many networks, as a recipe says."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from ..model.errors import InputError
from ..model.jobs import follow
from ..model.sweep.plan import Plan
from ..model.sweep.recipe import ready_recipes
from ..model.sweep.results import PLAN_FILE, RESULTS_FILE, SUMMARY_FILE
from ..model.sweep.running import plan_from, run_sweep
from ..model.sweep.timing import iter_estimate
from ..model.threads import thread_count
from ..model.wording import counted, duration_text
from .console import Outcome, add_seed, set_action


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "recipe",
        metavar="RECIPE",
        help=f"a TOML file, an earlier sweep's folder, or one of {', '.join(ready_recipes())}",
    )
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="resumed if it is unfinished")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    parser.add_argument("--estimate", action="store_true", help="only check and time the recipe")
    add_seed(parser, default=None)
    set_action(parser, run, "--force", "--threads")


def run(arguments: Namespace) -> Outcome:
    source = Path(arguments.recipe)
    folder = arguments.out or (source if source.is_dir() else None)
    if folder is None and not arguments.estimate:
        raise InputError("--out FOLDER is needed, to hold the results")
    ready = None if source.is_file() else ready_recipes().get(arguments.recipe)
    plan = plan_from(
        source if ready is None or (source / PLAN_FILE).exists() else ready, arguments.seed, folder
    )
    if folder is None or arguments.estimate:
        return _estimate(plan, thread_count(arguments.threads))

    inputs = [source] if source.suffix.lower() == ".toml" else []
    job = run_sweep.job(
        plan, folder, arguments.threads, arguments.scheduler, arguments.force, inputs
    )
    with closing(job):
        earlier = int(next(job).done)
        left = plan.recipe.trials - earlier
        # The bar counts only what is left, so that its time to go is right after a resume.
        rest = (replace(step, done=step.done - earlier, total=left) for step in job)
        results = follow(rest, f"Sweep of {left:,} trials")
    table, summary, total = folder / RESULTS_FILE, folder / SUMMARY_FILE, results.total
    data = {"done": results.done, "total": total, "resumed": earlier}
    resumed = f" ({earlier:,} of them earlier)" if earlier else ""
    if results.versions != (version("iconlab"),):
        resumed += f", with the network that iconlab {results.versions[0]} stored"
    return Outcome(
        data | {"results": str(table), "summary": str(summary)},
        f"{total:,} trials done{resumed}.\nEvery trial: {table}\nMeans and intervals: {summary}",
    )


def _estimate(plan: Plan, threads: int) -> Outcome:
    recipe, seconds = plan.recipe, follow(iter_estimate(plan, threads), "Timing")
    return Outcome(
        {"done": 0, "total": recipe.trials, "points": recipe.points, "seconds": seconds},
        f"{recipe.points:,} points × {recipe.repeats:,} repeats: {duration_text(seconds)} "
        f"on {counted(threads, 'thread')} (an estimate)",
    )
