"""Refit the models: python -m tests.fitting FOLDER [--models NAME ...] [--no-figures].

FOLDER holds labelled sites, as tests/fitting/sites.py describes. The same sites give the same files. The
figures that are printed come from sites that were left out of the fit, a sixth of them at a time.
"""

import argparse
import json
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import numpy as np
from joblib import Memory, Parallel, delayed

import induction.learn.rank
from induction.learn.rank import match
from induction.learn.rank.model import Model, model
from induction.learn.records import needed_chance
from induction.learn.schema import matching
from induction.learn.schema.clues import Clues
from tests.fitting.columns import column_figures, page_choices
from tests.fitting.examples import example_choices
from tests.fitting.generated import generated_sites
from tests.fitting.lists import list_choices
from tests.fitting.matches import match_choices
from tests.fitting.names import name_choices
from tests.fitting.sites import labelled_sites
from tests.fitting.trees import fit, fold_models, fold_of, left_out

WEIGHTS = Path(induction.learn.rank.__file__).parent / "weights"
# For each model: its trees' depth and number, and the features that can only raise or lower a chance.
SETTINGS = {
    "column": {
        "depth": 4,
        "trees": 400,
        "rising": "fill marked caption_known name_known one_kind",
        "falling": "ragged in_chrome in_promo in_comments holds_caption box in_prose mixed_list any_item "
        "other_headlines in_reviews",
    },
    "list": {
        "depth": 3,
        "trees": 150,
        "rising": "likeness least_likeness regular own_text own_text_to_best strength_to_best count_to_best "
        "pages core dated priced pictured titled has_link named named_post named_item profile_link",
        "falling": "holds_headline doubled in_chrome in_promo is_prose largest_share rows_vary "
        "before_headline apart_from_headline behind_nearest own_text_ahead in_meta",
    },
    "main": {
        "depth": 3,
        "trees": 200,
        "rising": "likeness own_text pages forum_posts many_things pager core count priced titled named_item "
        "has_link headed",
        "falling": "ahead ahead_to_list own_text_ahead elsewhere_to_list details_ahead details_after "
        "holds_headline "
        "in_chrome in_comments_off_forum named_review_off_forum one_thing_off_forum under_heading_off_forum "
        "product price_ahead headline_size is_prose before_headline apart_from_headline behind_nearest",
        "slack": 0.05,
    },
    "thread": {
        "depth": 2,
        "trees": 100,
        "rising": "forum forum_posts dated profile_link named_post lines_vary record_size "
        "size_spread links_recur",
        "falling": "priced titled named_item headed linked likeness",
        "linear": 0.7,
    },
    "body": {
        "depth": 3,
        "trees": 150,
        "rising": "prose prose_to_best least_prose fill own_body",
        "falling": "dateline_inside template_inside free free_beside repeat_first repeat_last heading_first",
    },
    "author": {
        "depth": 3,
        "trees": 150,
        "rising": "fill fill_to_best profile_link own_person near_person own_name near_name follows_person "
        "variety_to_best like_name after_by before_verb",
        "falling": "own_not_name near_not_name odd_name holds_date template_leaves same_as_last ragged "
        "prose_held like_headline like_text initials after_to after_comma is_verb commonest "
        "in_link_text like_rank in_main_text",
    },
    "date": {
        "depth": 3,
        "trees": 150,
        "rising": "fill fill_to_best date_share holds_date kind_date tag_time own_when like_last",
        "falling": "own_other_date near_other_date said_other_date follows_person ragged only_time attribute",
    },
    "example": {
        "depth": 3,
        "trees": 150,
        "rising": "votes like_shape like_kind like_length exact_list name_match",
        "falling": "anchor anchor_to_best ambiguous",
    },
    "match": {
        "depth": 4,
        "trees": 250,
        "rising": "known known_values known_to_best same_caption synonym caption_like trigrams shapes "
        "pattern near closeness "
        "names_like name_match name_near same_suffix like_shape like_kind "
        "proof is_stated incumbent same_offset both_headline worth",
        "falling": "other_caption caption_elsewhere stretch_size digits_gap dates_gap variety_gap count_gap "
        "struck",
    },
    "name": {
        "depth": 4,
        "trees": 250,
        "rising": " ".join(
            f"{source}_{how}" for source in Clues._fields for how in ("covered", "merit", "exact")
        )
        + " all_covered said said_in_all said_of_itself said_to_best said_of_itself_to_best "
        "said_in_all_to_best captioned stated like_headline "
        "said_and_worth said_and_look best_of_look look telling_look in_place is_headline is_subject "
        "is_breadcrumb is_struck is_link like_shape worth log_worth clean shown fill marked",
        "falling": " ".join(f"{source}_{how}" for source in Clues._fields for how in ("contrary", "other"))
        + " out_of_place stray_headline stray_struck not_struck stray_link stray_kind wrong_look unlike_kind "
        "unlike_length aside in_card too_single other_subject holds_caption ragged other_headlines "
        "fuller_copy loose_cut said_narrower inexact shorter_list look_rivals",
    },
}
# Later stages choose among columns that the `column` model has ranked.
STAGES = (
    ("column",),
    ("list", "main", "thread", "body", "author", "date"),
    ("example",),
    ("match",),
    ("name",),
)


def choices_of(stage, site, ranker=None):
    """Pairs of a model's name and a choice. `ranker` is the data of a model to stand in for `column`."""
    if ranker:
        with patch.dict(vars(model("column")), vars(Model.of(ranker))):
            return choices_of(stage, site)
    if stage == "column":
        if site.kind == "records":
            return [
                pair
                for pair in list_choices(site)
                if pair[0] == "column" and not (site.made and "figures" in site.name)
            ]
        return [("column", choice) for choice in page_choices(site)] if site.kind == "fields" else []
    if stage == "list":
        # Home-made boards differ in their bylines alone, and would outnumber the other threads.
        pairs = list_choices(site, with_columns=False)
        return [pair for pair in pairs if pair[0] == "author" or "home-made" not in site.name]
    if stage == "name":
        is_labelled = site.kind in ("fields", "records") and not (site.made and "figures" in site.name)
        return [("name", choice) for choice in name_choices(site)] if is_labelled else []
    if site.kind != "fields" or site.is_heavy:
        return []
    if stage == "example":
        return [("example", choice) for choice in example_choices(site)]
    return [("match", choice) for choice in match_choices(site)]


def figures(name, choice, chances):
    """How a choice came out. `best` is what the best candidate would have given."""
    if name == "column":
        return column_figures(choice, chances)
    if name == "main":
        needed = [needed_chance(dict(zip(choice.features, row, strict=True))) for row in choice.values]
        is_taken = any(chance >= own for chance, own in zip(chances, needed, strict=True))
        return {"taken" if choice.labels[0] else "wrongly_found": float(is_taken)}
    if name == "thread":
        return {"right": float((fmean(chances) > 0.5) == choice.labels[0])}
    top = int(np.argmax(chances))
    if name in ("match", "name"):
        standard = match.STANDARD if name == "match" else matching.STANDARD
        is_taken, is_there = chances[top] >= standard.chance, 1 in choice.labels
        return (
            {"found": choice.merits[top] * is_taken, "best": max(choice.merits)}
            if is_there
            else {"wrongly_found": float(is_taken and choice.merits[top] < 0.5)}
        )
    return {"chosen": choice.merits[top], "best": max(choice.merits)}


def report(name, choices, verbose):
    totals = defaultdict(list)
    for choice, chances in left_out(choices, **SETTINGS[name]):
        own = figures(name, choice, chances)
        for figure, value in own.items():
            totals[figure].append(value)
        if verbose and (
            own.get("wrongly_found")
            or max(own.values()) - min(own.values()) > 0.15
            or 0 in (own.get("right"), own.get("taken"))
        ):
            print(
                f"  {choice.name}:",
                *(f"{figure} {value:.2f}" for figure, value in own.items()),
                f"(chance {max(chances):.2f})",
            )
    print(
        f"{name}:",
        *(f"{figure} {fmean(values):.3f} of {len(values)}," for figure, values in totals.items()),
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--models", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    parser.add_argument("--no-figures", action="store_true", help="only fit, which is quicker")
    parser.add_argument("--cache", help="a folder that keeps the features, to try other settings quickly")
    parser.add_argument("-v", "--verbose", action="store_true", help="name the choices that went wrong")
    options = parser.parse_args()
    sites = labelled_sites(options.folder)
    if not sites:
        parser.error(f"{options.folder} holds no folder with a gold.jsonl")
    from tests.fitting.__main__ import choices_of  # Workers cannot import a function of __main__.

    gather = Memory(options.cache, verbose=0).cache(choices_of)
    sites += generated_sites()

    @cache
    def pairs_of(stage):
        rankers = {}
        if stage == "name":
            # `column` knows the labelled columns of its own sites, and `name` would trust it too much.
            rankers = fold_models([choice for _, choice in pairs_of("column")], **SETTINGS["column"])
        jobs = (delayed(gather)(stage, site, rankers.get(fold_of(site.family))) for site in sites)
        return [pair for found in Parallel(-1, backend="multiprocessing")(jobs) for pair in found]

    for stage in STAGES:
        names = [name for name in stage if name in options.models]
        for name in names:
            choices = [choice for own, choice in pairs_of(stage[0]) if own == name]
            if name == "main":
                choices = [choice.only_likeliest(model("list")) for choice in choices]
            if not choices:
                print(f"{name}: no site has labels for it, so it stays as it is")
                continue
            (WEIGHTS / f"{name}.json").write_text(
                json.dumps(fit(choices, **SETTINGS[name]), separators=(",", ":")) + "\n"
            )
            if not options.no_figures:
                report(name, choices, options.verbose)


if __name__ == "__main__":
    main()
