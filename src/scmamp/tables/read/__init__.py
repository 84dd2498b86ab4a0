"""Reading tables of results.

A table passes through these steps:

1. ``_source`` and ``formats`` turn a file or a frame into a `RawTable` of uninterpreted cells.
2. ``_layout`` gives each column its role, as the caller's `Request` says.
3. ``_parts`` makes a table of problems by algorithms for each metric.
4. ``judge`` raises a `Doubt` for whatever looks like something else than it is read as.

``_attempt`` takes these steps once. ``_settling`` repeats them with each doubt's remedy, so that
the options in a message have been tried. ``_rivals`` does that for each layout that the columns
allow, and ``_advice`` puts the most plausible into words. ``_read`` (`readTable`) and ``_results``
(for `compare`) are the ways in. scmamp's own readers, in ``_experiments``, share the first step.
"""
