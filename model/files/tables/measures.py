"""Float entropy's functions as `iconlab.model` offers them, each taking any form of table."""

from ...float_entropy.completion import completing as completion
from ...float_entropy.completion.contest import contest as _contest
from ...float_entropy.completion.contest import hide_at_random as _hide_at_random
from ...float_entropy.fit import fitting
from ...float_entropy.score import cells, scoring
from ...float_entropy.score.histogram import histogram as _histogram
from .arguments import taking_tables

complete = taking_tables(completion.complete)
completions = taking_tables(completion.completions)
conditional_entropy = taking_tables(cells.conditional_entropy)
contest = taking_tables(_contest)
efe = taking_tables(scoring.efe)
fit = taking_tables(fitting.fit)
hide_at_random = taking_tables(_hide_at_random)
histogram = taking_tables(_histogram)
partition = taking_tables(cells.partition)
score = taking_tables(scoring.score)
