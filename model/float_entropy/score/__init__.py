"""The float entropy of data under given relations."""
