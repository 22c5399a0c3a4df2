"""The heading model's starting weights, in log-odds, set by judgement for training to correct.

They carry the cases that a hundred documents seldom show.
"""

OWN: dict[str, float] = {
    "size": 5, "bold": 1.2, "italic": 0.3, "other_font": 0.4, "other_color": 0.3, "capitals": 0.6, "mono": -1,
    "style_share": -1, "run_in": -1, "length": -1.5, "lines": -0.2, "small_initial": -1.2, "full_stop": -1.2,
    "open_end": -1, "letters": 2, "symbols": -0.5, "commas": -0.2, "title_case": 0.4, "stock_title": 1.5, "aside": -3,
    "repeats": -0.25, "space_above": 1.2, "space_below": 0.3, "more_above": 0.5, "indent": -0.1, "centred": 0.1,
    "size_over_next": 1.5, "size_over_previous": 0.5, "like_next": -0.8, "like_previous": -0.5, "after_sentence": 0.3,
    "prose_follows": 0.2, "small_follows": -0.8, "beside": -1, "curves": -0.2, "underlined": 1.2, "ruled": 0.3,
    "small_print": 4, "first_page": -0.7, "before_contents": -1.5, "depth": 0.2, "division": 1, "run_length": 0.2,
    "run_spacing": 0.2, "has_parent": 0.8, "has_child": 1, "in_outline": 1.5, "tag": 3, "running_head": 1,
    "kind_count": 0.1, "kind_crowded": -0.3, "kind_pages": 0.5, "kind_in_runs": 0.3, "kind_prose": 0.3,
    "kind_space": 0.8, "kind_stops": -0.8, "kind_distinct": 0.5,
}  # fmt: skip
"""See rungs/pdf/headings/features.py."""

CONTEXT: dict[str, float] = {
    "kind_odds": 1, "look_odds": 0.5, "run_odds": 1, "like_sure": 0.7, "larger_than_sure": 0.3, "sure_before": 0.5,
    "unnumbered": -0.5, "listed": 3.5,
    "tagged": 2.5, "kind_listed": 1, "passed_over": -1, "echo": -4, "stacked": -1.5, "lone": -0.7,
    "lines_to_next": 0.02, "lines_from_previous": 0.02,
}  # fmt: skip
"""See rungs/pdf/headings/context.py."""

NESTING: dict[str, float] = {
    "size": 9, "bold": 1, "upright": 0.7, "capitals": 0.7, "own_line": 2, "centred": 0.7, "page_top": 0.7,
    "space": 0.1, "looks_differ": 0.7, "kind_open": 1.5, "style_open": 0.3, "leads": 0.3, "comes_first": 0.2,
    "rarer": 0.1, "adjacent": 0.7, "listed": 2, "contents_indent": 1.2, "tag": 2, "number_depth": 1.5,
    "division": 0.7, "above_is_part": 2, "numbered": 0.3, "run_goes_on": 2, "interrupts_run": 4, "starts_series": 1.2,
    "above_is_list": -3, "outermost": -1.5, "stock_title": -0.3, "appendix": -2,
}  # fmt: skip
"""See rungs/pdf/headings/relations.py."""
